package vmpi.vprotocol.image.heap;

import java.lang.invoke.MethodType;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.agrona.UnsafeApi;
import vmpi.vprotocol.image.jvm.Jvm;
import vmpi.vprotocol.image.jvm.Obstacle;

/** Names a class so that another process finds it, or makes its like. */
final class ClassRecipes {
    private static final String NAMED = "class";
    private static final String PRIMITIVE = "primitive";
    private static final String ARRAY = "array";
    private static final String LAMBDA = "lambda";
    private static final String PROXY = "proxy";

    private static final ClassValue<List<?>> RECIPES = new ClassValue<>() {
        @Override
        protected List<?> computeValue(Class<?> type) {
            return describe(type);
        }
    };

    /** The classes that this process has made for lambdas, by their names in the process that saved them. */
    private static final Map<String, Class<?>> LAMBDAS = new ConcurrentHashMap<>();

    /** The one object of each such class that captures nothing, by the name that the class has here. */
    private static final Map<String, Object> SOLE_OBJECTS = new ConcurrentHashMap<>();

    private ClassRecipes() {}

    /** Throws {@link Obstacle} if there is no way to the class. */
    static List<?> of(Class<?> type) {
        return RECIPES.get(type);
    }

    static Class<?> make(Recipe recipe) {
        return switch (recipe.text()) {
            case NAMED -> Jvm.type(recipe.text());
            case PRIMITIVE ->
                MethodType.fromMethodDescriptorString("()" + recipe.text(), null)
                        .returnType();
            case ARRAY -> recipe.type().arrayType();
            case LAMBDA -> LAMBDAS.computeIfAbsent(recipe.text(), name -> makeLambda(recipe.list()));
            default ->
                Proxy.newProxyInstance(
                                recipe.flag() ? ClassLoader.getSystemClassLoader() : null,
                                recipe.types(),
                                (proxy, method, arguments) -> proxy)
                        .getClass();
        };
    }

    /** An object whose fields have yet to be set. */
    static Object allocate(Class<?> type) {
        Object sole = type.isHidden() ? SOLE_OBJECTS.get(type.getName()) : null;
        return sole == null ? UnsafeApi.allocateInstance(type) : sole;
    }

    private static Class<?> makeLambda(Recipe recipe) {
        Object sample = LambdaClasses.make(recipe);
        Class<?> type = sample.getClass();
        if (LambdaClasses.capturedBy(type).isEmpty()) {
            SOLE_OBJECTS.put(type.getName(), sample);
        }
        return type;
    }

    private static List<?> describe(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        ClassLoader system = ClassLoader.getSystemClassLoader();
        if (type.isPrimitive()) {
            return List.of(PRIMITIVE, type.descriptorString());
        } else if (type.isArray()) {
            of(type.getComponentType());
            return List.of(ARRAY, type.getComponentType());
        } else if (loader != null && loader != system && loader != ClassLoader.getPlatformClassLoader()) {
            throw new Obstacle(type.getName() + " comes from a class loader of the program's own");
        } else if (type.isHidden()) {
            return List.of(LAMBDA, type.getName(), LambdaClasses.describe(type));
        } else if (Proxy.isProxyClass(type)) {
            return List.of(PROXY, loader != null, List.of(type.getInterfaces()));
        }
        Obstacle.require(loader != system || hasClassFile(type), type.getName() + " was generated at run time");
        return List.of(NAMED, type.getName());
    }

    private static boolean hasClassFile(Class<?> type) {
        return ClassLoader.getSystemResource(type.getName().replace('.', '/') + ".class") != null;
    }
}
