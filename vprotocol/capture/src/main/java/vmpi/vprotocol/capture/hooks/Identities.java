package vmpi.vprotocol.capture.hooks;

import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;
import vmpi.jit.DontInline;
import vmpi.memory.SavedHashes;
import vmpi.vprotocol.capture.strand.Runner;
import vmpi.vprotocol.capture.strand.Strand;

/**
 * Chooses identity hashes, so that they are the same in every process of a rank. A class or an enum constant gets its
 * hash from its name. Any other object gets the next of a sequence that the strand has for the object's class: what the
 * JDK hashes for itself, in one process and not in another, then shifts nothing of the program's.
 *
 * <p>Every thread comes here, at any point in the JDK's own work. So nothing here may use a lambda or a hash table.
 */
public final class Identities {
    private static final String LAMBDA = "$$Lambda";
    /** The property by which {@code mpirun} says that it has turned off an older compiler's own {@code hashCode}. */
    private static final String HOOK_IS_ALWAYS_CALLED = "vmpi.hashcode.called";

    private static final String PROXY = "$Proxy";

    /** Libraries seed their generators from these hashes, so they differ between ranks. */
    private static long salt;

    /**
     * The JVM hashes each class as it links it, so what is in a class's header is passed over. That cannot be done if compiled
     * code reads hashes straight from headers.
     */
    private static boolean classesByName;

    private Identities() {}

    /** Loads all that {@link #of} needs, before {@code Object} depends on it. Returns whether this JVM allows it. */
    public static boolean prepare(int rank) {
        salt = Strand.mix(rank + 1L);
        of(Identities.class);
        of(new Identities());
        boolean alwaysCalled = Runtime.version().feature() >= 25 || Boolean.getBoolean(HOOK_IS_ALWAYS_CALLED);
        classesByName = alwaysCalled && Headers.areUnderstood();
        return Headers.areUnderstood();
    }

    /** Whether a class has the same hash in every process. */
    public static boolean hashesClassesByName() {
        return classesByName;
    }

    /** Stands in for {@code Object.hashCode} and {@code System.identityHashCode}. */
    public static int of(@Nullable Object object) {
        if (object == null) {
            return 0;
        }
        int hash = Headers.peekInPlace(object);
        return hash > Headers.NO_HASH && !(object instanceof Class) ? hash : find(object);
    }

    public static int ofJvm(Object object) {
        return System.identityHashCode(object);
    }

    /** Gives an object its hash now, and not when it is first asked for. */
    public static void fix(@Nullable Object object) {
        if (object != null && Headers.peek(object) == Headers.NO_HASH) {
            choose(object);
        }
    }

    /** The same from a sequence apart, so that the number of objects that the set-up makes shifts no later hash. */
    static void fixInSetUp(@Nullable Object object) {
        if (object != null && !(object instanceof Enum) && Headers.peek(object) == Headers.NO_HASH) {
            draw(object, true);
        }
    }

    /** Comes as deserialisation makes an object. One from a checkpoint gets back the hash that it had. */
    public static Object deserialized(Object object) {
        int hash = SavedHashes.next();
        if (hash != Headers.NO_HASH) {
            Headers.offer(object, hash & Headers.HASH_MASK);
        } else {
            SetUpObjects.made(object);
        }
        return object;
    }

    /** With this inlined, {@link #of} would be too large to be inlined in turn. */
    @DontInline
    private static int find(Object object) {
        int hash = Headers.peek(object);
        if (hash == Headers.NO_HASH) {
            return choose(object);
        }
        hash = hash == Headers.ELSEWHERE ? System.identityHashCode(object) : hash;
        return object instanceof Class<?> type && classesByName ? asHash(bitsOf(type)) : hash;
    }

    private static int choose(Object object) {
        if (object instanceof Class<?> type) {
            // The JVM may be giving it a hash just now.
            Headers.offer(type, asHash(bitsOf(type)));
            return of(type);
        } else if (object instanceof Enum<?> constant) {
            long bits = Strand.mix(Strand.mix(keyOf(constant.getDeclaringClass())) + Strand.keyOf(constant.name()));
            return Headers.offer(object, asHash(bits));
        }
        return draw(object, false);
    }

    private static int draw(Object object, boolean inSetUp) {
        Runner runner = ProcessCapture.STRANDS.ofThisThread();
        if (runner.worksForVmpi()) {
            return System.identityHashCode(object);
        }
        if (runner.hashedClass != object.getClass()) {
            runner.hashedKey = keyOf(object.getClass());
            runner.hashedClass = object.getClass();
        }
        return Headers.offer(
                object, asHash(runner.strand().next(inSetUp ? ~runner.hashedKey : runner.hashedKey) ^ salt));
    }

    private static long bitsOf(Class<?> type) {
        return Strand.mix(keyOf(type));
    }

    private static int asHash(long bits) {
        return Math.max(1, (int) bits & Headers.HASH_MASK);
    }

    /** The names of generated classes end in an address, or a number that counts all others of their kind. */
    private static long keyOf(Class<?> type) {
        String name = type.getName();
        if (type.isHidden()) {
            int lambda = name.indexOf(LAMBDA);
            return Strand.keyOf(name.substring(0, lambda >= 0 ? lambda : name.indexOf('/')));
        }
        return Strand.keyOf(Proxy.class.isAssignableFrom(type) ? PROXY : name);
    }
}
