package vmpi.vprotocol.capture.rewrite;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import vmpi.vprotocol.capture.hooks.Tasks;

/** Applies {@link JdkPatch}es: at once to the few classes that are loaded, and to the others if they ever are. */
final class JdkTransformer implements ClassFileTransformer {
    private final Instrumentation instrumentation;
    private final Map<String, JdkPatch> patches = new ConcurrentHashMap<>(128);
    private final RewrittenClasses earlier;
    private volatile boolean patchesHashCode;

    JdkTransformer(Instrumentation instrumentation, RewrittenClasses earlier) {
        this.earlier = earlier;
        this.instrumentation = instrumentation;
    }

    void start(Collection<JdkPatch> wanted, boolean withHashCode) {
        patchesHashCode = withHashCode;
        Map<String, String> internalNames = new HashMap<>(128);
        for (JdkPatch patch : wanted) {
            register(patch);
            for (String name : patch.classes) {
                internalNames.put(name.replace('/', '.'), name);
            }
        }
        instrumentation.addTransformer(this, true);
        List<Class<?>> loaded = new ArrayList<>(withHashCode ? List.of(Object.class) : List.of());
        for (Class<?> type : instrumentation.getInitiatedClasses(null)) {
            String name = internalNames.getOrDefault(type.getName(), "");
            JdkPatch patch = patches.get(name);
            if (patch != null && patch.addsField()) {
                patches.remove(name);
            } else if (patch != null) {
                loaded.add(type);
            }
        }
        retransform(loaded.toArray(new Class<?>[0]));
    }

    /** Applies one more patch, to its classes. */
    void add(JdkPatch patch, Class<?>... types) {
        register(patch);
        retransform(types);
    }

    @Override
    public byte @Nullable [] transform(
            @Nullable ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> redefined,
            @Nullable ProtectionDomain domain,
            byte[] bytes) {
        if (loader != null || name == null) {
            return null;
        }
        JdkPatch patch = patches.get(name);
        if (patch == null && !(patchesHashCode && name.equals(HashCodePatch.CLASS))) {
            return null;
        }
        String key =
                RewrittenClasses.key(name, patch == null ? -1 : patch.name().hashCode(), bytes);
        byte[] patched = earlier.get(key);
        if (patched == null) {
            patched = apply(patch, bytes);
            earlier.put(key, patched);
        }
        return patched;
    }

    /** With no patch, it is {@code Object}. */
    private static byte[] apply(@Nullable JdkPatch patch, byte[] bytes) {
        ClassReader reader = new ClassReader(bytes);
        ClassWriter writer = new ClassWriter(reader, 0);
        reader.accept(patch == null ? new HashCodePatch(writer) : new Patcher(writer, patch), 0);
        return writer.toByteArray();
    }

    private void register(JdkPatch patch) {
        for (String name : patch.classes) {
            patches.put(name, patch);
        }
    }

    private void retransform(Class<?>... types) {
        try {
            instrumentation.retransformClasses(types);
        } catch (UnmodifiableClassException e) {
            throw new IllegalStateException(e);
        }
    }

    private static final class Patcher extends ClassVisitor {
        private final JdkPatch patch;

        Patcher(ClassVisitor next, JdkPatch patch) {
            super(Opcodes.ASM9, next);
            this.patch = patch;
        }

        @Override
        public MethodVisitor visitMethod(
                int access, String name, String descriptor, @Nullable String signature, String @Nullable [] thrown) {
            return patch.edit(name, descriptor, super.visitMethod(access, name, descriptor, signature, thrown));
        }

        @Override
        public void visitEnd() {
            if (patch.addsField()) {
                int access = Opcodes.ACC_PRIVATE | Opcodes.ACC_TRANSIENT | Opcodes.ACC_SYNTHETIC;
                visitField(access, Tasks.FIELD, "Ljava/lang/Object;", null, null)
                        .visitEnd();
                if (patch == JdkPatch.FORK_JOIN_TASK) {
                    visitField(access, Tasks.TICKET_FIELD, "J", null, null).visitEnd();
                }
            }
            super.visitEnd();
        }
    }
}
