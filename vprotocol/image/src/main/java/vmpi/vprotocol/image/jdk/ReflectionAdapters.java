package vmpi.vprotocol.image.jdk;

import static java.util.Objects.requireNonNull;

import java.io.ObjectStreamClass;
import java.lang.constant.ClassDesc;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import org.agrona.UnsafeApi;
import vmpi.vprotocol.image.heap.Adapter;
import vmpi.vprotocol.image.heap.Recipe;
import vmpi.vprotocol.image.jvm.Jvm;
import vmpi.vprotocol.image.jvm.Obstacle;

/** For classes, their members and handles to those, which are looked up again. */
final class ReflectionAdapters {
    private static final long ACCESSIBLE = UnsafeApi.objectFieldOffset(AccessibleObject.class, "override");
    private static final long ORIGINAL = UnsafeApi.objectFieldOffset(Constructor.class, "root");

    private ReflectionAdapters() {}

    static void addTo(Map<String, Adapter> adapters) {
        new Remake<>(Class.class, type -> List.of(type), Recipe::type).addTo(adapters);
        new Remake<>(AccessibleObject.class, ReflectionAdapters::describe, ReflectionAdapters::memberOf)
                .addTo(adapters);
        new Remake<>(MethodHandle.class, ReflectionAdapters::describe, ReflectionAdapters::handleOf).addTo(adapters);
        new Remake<>(VarHandle.class, ReflectionAdapters::describe, ReflectionAdapters::variableOf).addTo(adapters);
        new Remake<>(
                        MethodType.class,
                        type -> List.of(type.returnType(), type.parameterList()),
                        recipe -> MethodType.methodType(recipe.type(), recipe.types()))
                .addTo(adapters);
        new Remake<>(
                        MethodHandles.Lookup.class,
                        lookup -> List.of(lookup.lookupClass()),
                        recipe -> Jvm.lookupIn(recipe.type()))
                .addTo(adapters);
        new Remake<>(
                        Module.class,
                        ReflectionAdapters::describe,
                        recipe -> ModuleLayer.boot().findModule(recipe.text()).orElseThrow())
                .addTo(adapters);
        adapters.put(ObjectStreamClass.class.getName(), new SerialDescriptions());
    }

    private static List<?> describe(AccessibleObject object) {
        Member member = (Member) object;
        Obstacle.require(
                !(member instanceof Constructor) || UnsafeApi.getReference(member, ORIGINAL) != null,
                "it holds a constructor that has been made for serialisation");
        return List.of(
                member.getDeclaringClass(),
                member instanceof Constructor ? "" : member.getName(),
                member instanceof Field,
                member instanceof Executable method ? List.of(method.getParameterTypes()) : List.of(),
                UnsafeApi.getBoolean(object, ACCESSIBLE));
    }

    private static AccessibleObject memberOf(Recipe recipe) {
        Class<?> owner = recipe.type();
        String name = recipe.text();
        boolean isField = recipe.flag();
        Class<?>[] parameters = recipe.types();
        AccessibleObject member = requireNonNull(Jvm.<AccessibleObject>reflect(() -> isField
                ? owner.getDeclaredField(name)
                : name.isEmpty()
                        ? owner.getDeclaredConstructor(parameters)
                        : owner.getDeclaredMethod(name, parameters)));
        UnsafeApi.putBoolean(member, ACCESSIBLE, recipe.flag());
        return member;
    }

    private static List<?> describe(MethodHandle handle) {
        MethodHandleInfo info;
        try {
            Member member = MethodHandles.reflectAs(Member.class, handle);
            info = Jvm.lookupIn(member.getDeclaringClass()).revealDirect(handle);
            Obstacle.require(
                    info.getReferenceKind() != MethodHandleInfo.REF_invokeSpecial,
                    "it holds a handle to a super method");
            return List.of(
                    describe((AccessibleObject) member),
                    info.getReferenceKind() > MethodHandleInfo.REF_getStatic,
                    handle.type().returnType(),
                    handle.type().parameterList());
        } catch (IllegalArgumentException notDirect) {
            throw new Obstacle("it holds a method handle that has been adapted or bound");
        }
    }

    private static MethodHandle handleOf(Recipe recipe) {
        AccessibleObject member = memberOf(recipe.list());
        boolean sets = recipe.flag();
        UnsafeApi.putBoolean(member, ACCESSIBLE, true);
        MethodHandles.Lookup lookup = Jvm.lookupIn(((Member) member).getDeclaringClass());
        MethodHandle handle = requireNonNull(Jvm.reflect(() -> {
            if (member instanceof Field field) {
                return sets ? lookup.unreflectSetter(field) : lookup.unreflectGetter(field);
            }
            return member instanceof Method method
                    ? lookup.unreflect(method)
                    : lookup.unreflectConstructor((Constructor<?>) member);
        }));
        return handle.asType(MethodType.methodType(recipe.type(), recipe.types()));
    }

    private static List<?> describe(VarHandle handle) {
        List<Class<?>> coordinates = handle.coordinateTypes();
        if (coordinates.equals(List.of(handle.varType().arrayType(), int.class))) {
            return List.of("", coordinates.get(0));
        } else if (coordinates.equals(List.of(byte[].class, int.class))) {
            return List.of("[", handle.varType().arrayType(), Jvm.get(handle, "be"));
        }
        VarHandle.VarHandleDesc field = handle.describeConstable()
                .orElseThrow(() -> new Obstacle("it holds a VarHandle to something other than a field or an array"));
        String owner = ((ClassDesc) Jvm.get(field, "declaringClass")).descriptorString();
        return List.of(
                field.constantName(),
                Jvm.type(owner.substring(1, owner.length() - 1).replace('/', '.')));
    }

    private static VarHandle variableOf(Recipe recipe) {
        String name = recipe.text();
        Class<?> type = recipe.type();
        return switch (name) {
            case "" -> MethodHandles.arrayElementVarHandle(type);
            case "[" ->
                MethodHandles.byteArrayViewVarHandle(
                        type, recipe.flag() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
            default -> requireNonNull(Jvm.reflect(() -> Jvm.lookupIn(type).unreflectVarHandle(Jvm.field(type, name))));
        };
    }

    private static List<?> describe(Module module) {
        Obstacle.require(module.isNamed() && module.getLayer() == ModuleLayer.boot(), "it holds a module of its own");
        return List.of(module.getName());
    }
}
