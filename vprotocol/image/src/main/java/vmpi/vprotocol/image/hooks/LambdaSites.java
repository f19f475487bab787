package vmpi.vprotocol.image.hooks;

import java.lang.invoke.CallSite;
import java.lang.invoke.LambdaConversionException;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Links the program's lambda expressions and method references. Each of them has one class, and one object if it captures
 * nothing. Programs rely on that when they use such a lambda as a key, or remove it from a list. So each expression has a
 * <em>label</em>, by which a restored lambda and a resumed copy of the method get the same class and object as the original.
 */
public final class LambdaSites {
    /** A label is the name of the interface's method, then this, and then what tells it from the others in its class. */
    public static final char SEPARATOR = ' ';

    /** By the name of the class that holds them, and then by label. */
    private static final Map<String, Map<String, CallSite>> SITES = new ConcurrentHashMap<>();

    private LambdaSites() {}

    public static CallSite metafactory(
            MethodHandles.Lookup host,
            String label,
            MethodType factory,
            MethodType declared,
            MethodHandle implementation,
            MethodType instantiated)
            throws LambdaConversionException {
        return add(
                host.lookupClass(),
                label,
                LambdaMetafactory.metafactory(host, methodIn(label), factory, declared, implementation, instantiated));
    }

    public static CallSite altMetafactory(
            MethodHandles.Lookup host, String label, MethodType factory, Object... arguments)
            throws LambdaConversionException {
        return add(
                host.lookupClass(), label, LambdaMetafactory.altMetafactory(host, methodIn(label), factory, arguments));
    }

    /** The sites of a class that have been linked, by label. */
    public static Map<String, CallSite> in(Class<?> host) {
        Map<String, CallSite> fresh = new ConcurrentHashMap<>();
        Map<String, CallSite> earlier = SITES.putIfAbsent(host.getName(), fresh);
        return earlier == null ? fresh : earlier;
    }

    public static List<CallSite> all() {
        List<CallSite> all = new ArrayList<>();
        for (Map<String, CallSite> sites : SITES.values()) {
            all.addAll(sites.values());
        }
        return all;
    }

    /** Returns the site that then has this label, which is an earlier one if there is any. */
    private static CallSite add(Class<?> host, String label, CallSite site) {
        CallSite earlier = in(host).putIfAbsent(label, site);
        return earlier == null ? site : earlier;
    }

    private static String methodIn(String label) {
        return label.substring(0, label.lastIndexOf(SEPARATOR));
    }
}
