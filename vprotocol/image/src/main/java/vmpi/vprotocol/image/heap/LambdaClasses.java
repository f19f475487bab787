package vmpi.vprotocol.image.heap;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import vmpi.vprotocol.image.jvm.Jvm;
import vmpi.vprotocol.image.jvm.Mismatch;
import vmpi.vprotocol.image.jvm.Obstacle;

/**
 * The class of a lambda has no name by which to find it, so its like is made anew. The program's lambdas have labels for that
 * ({@link LambdaIdentities}). For any other, all that it takes can be read off the class: its fields are what it has captured, and its constant pool names the method that it calls.
 */
final class LambdaClasses {
    private static final String MARK = "$$Lambda";

    private static final Set<Class<?>> WRAPPERS = Set.of(
            Boolean.class,
            Byte.class,
            Character.class,
            Short.class,
            Integer.class,
            Long.class,
            Float.class,
            Double.class);

    private LambdaClasses() {}

    static List<?> describe(Class<?> lambda) {
        int mark = lambda.getName().indexOf(MARK);
        Obstacle.require(mark > 0 && lambda.isSynthetic(), lambda.getName() + " was generated at run time");
        Class<?> host = hostOf(lambda, lambda.getName().substring(0, mark));
        List<Class<?>> captured = capturedBy(lambda);
        String label = LambdaIdentities.labelOf(lambda, host, captured);
        if (!label.isEmpty()) {
            return List.of(host, label);
        }
        List<Method> methods = Arrays.stream(lambda.getDeclaredMethods())
                .filter(method -> Modifier.isPublic(method.getModifiers()))
                .sorted(Comparator.comparing(Method::isBridge))
                .toList();
        Pool pool = new Pool(lambda);
        Call call = pool.implementation();
        return List.of(
                host,
                label,
                List.of(lambda.getInterfaces()),
                captured,
                call.owner(),
                call.member() instanceof Method method ? method.getName() : "",
                typesOf(call.type()),
                Modifier.isStatic(call.member().getModifiers()),
                methods.get(0).getName(),
                typesOf(instantiated(methods, call, captured.size(), pool)),
                methods.stream().map(method -> typesOf(typeOf(method))).toList());
    }

    static List<Class<?>> capturedBy(Class<?> lambda) {
        return Arrays.stream(lambda.getDeclaredFields())
                .filter(field -> !Modifier.isStatic(field.getModifiers()))
                .<Class<?>>map(Field::getType)
                .toList();
    }

    /** Returns an object of the class. If that captures nothing, it is the only one. */
    static Object make(Recipe recipe) {
        MethodHandles.Lookup host = Jvm.lookupIn(recipe.type());
        String label = recipe.text();
        if (!label.isEmpty()) {
            return LambdaIdentities.sampleOf(host.lookupClass(), label);
        }
        Class<?>[] interfaces = recipe.types();
        MethodType factory = MethodType.methodType(interfaces[0], recipe.types());
        try {
            MethodHandle implementation = find(host, recipe.type(), recipe.text(), typeOf(recipe), recipe.flag());
            String name = recipe.text();
            MethodType instantiated = typeOf(recipe);
            List<MethodType> methods = new ArrayList<>();
            for (Recipe list = recipe.list(); list.hasMore(); ) {
                methods.add(typeOf(list));
            }
            boolean serializable = Arrays.stream(interfaces).anyMatch(Serializable.class::isAssignableFrom);
            List<Object> arguments = new ArrayList<>(List.of(methods.remove(0), implementation, instantiated));
            arguments.add(LambdaMetafactory.FLAG_MARKERS
                    | LambdaMetafactory.FLAG_BRIDGES
                    | (serializable ? LambdaMetafactory.FLAG_SERIALIZABLE : 0));
            arguments.add(interfaces.length - 1);
            arguments.addAll(List.of(interfaces).subList(1, interfaces.length));
            arguments.add(methods.size());
            arguments.addAll(methods);
            return LambdaIdentities.sampleOf(
                    LambdaMetafactory.altMetafactory(host, name, factory, arguments.toArray()));
        } catch (Throwable e) {
            throw new Mismatch("a lambda of " + host.lookupClass().getName() + " cannot be made anew (" + e + ")");
        }
    }

    private static MethodHandle find(
            MethodHandles.Lookup host, Class<?> owner, String name, MethodType type, boolean isStatic)
            throws ReflectiveOperationException {
        if (name.isEmpty()) {
            return host.findConstructor(owner, type.changeReturnType(void.class));
        }
        return isStatic ? host.findStatic(owner, name, type) : host.findVirtual(owner, name, type);
    }

    /** A lambda in a resumed copy of one of the JDK's methods belongs to the nest of the original. */
    private static Class<?> hostOf(Class<?> lambda, String name) {
        return name.contains("_0x") ? lambda.getNestHost() : Jvm.type(name);
    }

    /**
     * The types to which the arguments are cast: those that the implementation takes. A wrapper that is unboxed and then
     * widened could not be told from this, and is refused.
     */
    private static MethodType instantiated(List<Method> methods, Call call, int captured, Pool pool) {
        MethodType declared = typeOf(methods.get(0));
        MethodType taken = call.withReceiver().dropParameterTypes(0, captured);
        MethodType result = declared;
        for (int i = 0; i < declared.parameterCount(); i++) {
            Class<?> boxed = taken.wrap().parameterType(i);
            if (declared.parameterType(i).isAssignableFrom(boxed)) {
                result = result.changeParameterType(i, boxed);
            }
        }
        for (Method bridge : methods) {
            if (result.returnType().isAssignableFrom(bridge.getReturnType())) {
                result = result.changeReturnType(bridge.getReturnType());
            }
        }
        Set<Class<?>> explained = new HashSet<>(typesOf(taken.wrap()));
        explained.addAll(typesOf(declared.wrap()));
        boolean unboxes = IntStream.range(0, declared.parameterCount())
                .anyMatch(i -> taken.parameterType(i).isPrimitive()
                        && !declared.parameterType(i).isPrimitive());
        Obstacle.require(
                !unboxes || explained.containsAll(pool.wrappers),
                "a reference to " + call.member().getName() + " widens a boxed number");
        return result;
    }

    private static MethodType typeOf(Method method) {
        return MethodType.methodType(method.getReturnType(), method.getParameterTypes());
    }

    /** The return type, and then the parameters. */
    private static List<Class<?>> typesOf(MethodType type) {
        List<Class<?>> types = new ArrayList<>(type.parameterList());
        types.add(0, type.returnType());
        return types;
    }

    private static MethodType typeOf(Recipe recipe) {
        Class<?>[] types = recipe.types();
        return MethodType.methodType(types[0], Arrays.copyOfRange(types, 1, types.length));
    }

    /** A method or constructor that the lambda's class calls, and the class through which it names that. */
    private record Call(Class<?> owner, Executable member) {
        MethodType type() {
            return MethodType.methodType(
                    member instanceof Method method ? method.getReturnType() : owner, member.getParameterTypes());
        }

        MethodType withReceiver() {
            boolean hasReceiver = member instanceof Method && !Modifier.isStatic(member.getModifiers());
            return hasReceiver ? type().insertParameterTypes(0, owner) : type();
        }

        boolean isConversion() {
            String name = member.getName();
            return (WRAPPERS.contains(owner) || owner == Number.class)
                    && (name.endsWith("Value") || (name.equals("valueOf") && type().hasPrimitives()));
        }
    }

    /** The part of a lambda's constant pool that is not the same in all. */
    private static final class Pool {
        private static final Set<String> BOILERPLATE =
                Set.of("java/lang/invoke/SerializedLambda", "java/io/NotSerializableException");

        final List<Call> calls = new ArrayList<>();
        final Set<Class<?>> wrappers = new HashSet<>();

        private final Object pool;

        Pool(Class<?> lambda) {
            pool = requireNonNull(Jvm.call(Class.class, lambda, "getConstantPool"));
            for (int index = (Integer) ask("getSize") - 1; index > 0; index--) {
                String tag = ask("getTagAt", index).toString();
                if (tag.endsWith("METHODREF")) {
                    addCall(index);
                } else if (tag.equals("CLASS") && WRAPPERS.contains(ask("getClassAt", index))) {
                    wrappers.add((Class<?>) ask("getClassAt", index));
                }
            }
        }

        Call implementation() {
            List<Call> proper =
                    calls.stream().filter(call -> !call.isConversion()).toList();
            List<Call> candidates = proper.isEmpty() ? calls : proper;
            Obstacle.require(
                    candidates.size() == 1 && candidates.get(0).owner() != MethodHandle.class,
                    "vmpi cannot tell which method a lambda calls");
            return candidates.get(0);
        }

        private void addCall(int index) {
            String[] names = (String[]) ask("getMemberRefInfoAt", index);
            boolean own = names[0].contains(MARK) || (names[0].equals("java/lang/Object") && names[1].equals("<init>"));
            if (!own && !BOILERPLATE.contains(names[0])) {
                calls.add(new Call(Jvm.type(names[0].replace('/', '.')), (Executable) ask("getMethodAt", index)));
            }
        }

        private Object ask(String method, Object... arguments) {
            return requireNonNull(Jvm.call(pool.getClass(), pool, method, arguments));
        }
    }
}
