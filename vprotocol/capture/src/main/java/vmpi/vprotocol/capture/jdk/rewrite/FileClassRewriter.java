package vmpi.vprotocol.capture.jdk.rewrite;

import java.lang.instrument.ClassFileTransformer;
import java.lang.reflect.Method;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import vmpi.vprotocol.capture.jdk.FileHooks;
import vmpi.vprotocol.capture.jdk.FlightRecorder;
import vmpi.vprotocol.capture.jdk.HookSite;
import vmpi.vprotocol.capture.rewrite.RewrittenClasses;

/** Finds the calls of each {@link HookSite} in the JDK's file classes, and has {@link HookCalls} put a hook in front of them. */
final class FileClassRewriter implements ClassFileTransformer {
    private static final String HOOKS = Type.getInternalName(FileHooks.class);

    /** Every stream, reader and writer runs a constructor of one of these, and so does the key of a watched folder. */
    private static final Set<String> STREAMS = Set.of(
            "java/io/OutputStream",
            "java/io/Writer",
            "java/io/FilterInputStream",
            "java/io/Reader",
            "java/util/Scanner",
            "sun/nio/fs/AbstractWatchKey");

    private static final Set<String> NAME_MAKERS = Set.of("java/io/File$TempDirectory", "java/nio/file/TempFileHelper");
    private static final Set<String> CALLERS = Set.of(
            "java/io/File",
            "java/io/FileInputStream",
            "java/io/FileOutputStream",
            "java/io/RandomAccessFile",
            "java/io/FileDescriptor",
            "java/io/FileCleanable",
            "sun/nio/ch/FileDispatcherImpl",
            "sun/nio/ch/UnixFileDispatcherImpl",
            "sun/nio/ch/FileChannelImpl",
            "sun/nio/ch/FileKey");

    /** Of the classes in {@code sun.nio.fs} that are always loaded, these call no native. Rewriting one takes time. */
    private static final Set<String> WITHOUT_NATIVES = Set.of(
            "sun/nio/fs/UnixPath",
            "sun/nio/fs/UnixException",
            "sun/nio/fs/UnixConstants",
            "sun/nio/fs/UnixChannelFactory",
            "sun/nio/fs/UnixChannelFactory$1",
            "sun/nio/fs/UnixChannelFactory$Flags",
            "sun/nio/fs/UnixCopyFile$Flags",
            "sun/nio/fs/UnixFileAttributeViews",
            "sun/nio/fs/UnixFileAttributes$UnixAsBasicFileAttributes",
            "sun/nio/fs/UnixFileKey",
            "sun/nio/fs/UnixFileModeAttribute",
            "sun/nio/fs/UnixFileStoreAttributes",
            "sun/nio/fs/UnixMountEntry");

    private final Map<String, HookSite> sites = new HashMap<>();
    private final Map<String, HookSite> replaced = new HashMap<>();
    private final Set<String> names = new HashSet<>();
    private final RewrittenClasses earlier;
    private final Consumer<String> failures;

    /** Sums up the sites in their order, since the rewritten code has their indices. */
    private final int rules;

    /** {@code failures} is told of a class that cannot be rewritten. */
    FileClassRewriter(List<HookSite> all, RewrittenClasses earlier, Consumer<String> failures) {
        this.earlier = earlier;
        this.failures = failures;
        int hash = 0;
        for (HookSite site : all) {
            Method method = site.method();
            String owner = Type.getInternalName(method.getDeclaringClass());
            String key = owner + "." + method.getName() + Type.getMethodDescriptor(method);
            (site.isReplaced() ? replaced : sites).put(key, site);
            names.add(method.getName());
            hash = 31 * hash + key.hashCode();
        }
        this.rules = hash;
    }

    /** Most loaded classes are ruled out by their package, before their name is converted. */
    static boolean isWanted(Class<?> type) {
        String name = type.getName();
        boolean mayBe = name.startsWith("java.io.")
                || name.startsWith("sun.nio.")
                || name.startsWith("java.nio.file.")
                || name.equals("java.util.Scanner");
        return mayBe && type.getClassLoader() == null && !type.isHidden() && isWanted(name.replace('.', '/'));
    }

    private static boolean isWanted(String name) {
        return CALLERS.contains(name)
                || STREAMS.contains(name)
                || NAME_MAKERS.contains(name)
                || ((name.startsWith("sun/nio/fs/Unix") || name.startsWith("sun/nio/fs/Linux"))
                        && !WITHOUT_NATIVES.contains(name));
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
        FlightRecorder.onClass(name);
        if (!isWanted(name)) {
            return null;
        }
        try {
            String key = RewrittenClasses.key(name, rules, bytes);
            byte[] rewritten = earlier.get(key);
            if (rewritten == null) {
                rewritten = rewrite(name, bytes);
                earlier.put(key, rewritten);
            }
            return rewritten.length == 0 ? null : rewritten;
        } catch (RuntimeException | LinkageError e) {
            failures.accept(name.replace('/', '.') + " cannot be rewritten: " + e);
            return null;
        }
    }

    /** Only the methods that change are taken apart, since that is what takes the time. */
    private byte[] rewrite(String name, byte[] bytes) {
        ClassReader reader = new ClassReader(bytes);
        boolean isStream = STREAMS.contains(name);
        Map<String, Integer> callers = isStream ? Map.of() : CallerSearch.in(reader, bytes, new SitesCalledBy(name));
        if (callers.isEmpty() && !isStream) {
            return RewrittenClasses.UNCHANGED;
        }
        ClassWriter writer = new Writer(reader, isStream ? ClassWriter.COMPUTE_MAXS : ClassWriter.COMPUTE_FRAMES);
        reader.accept(
                new ClassVisitor(Opcodes.ASM9, writer) {
                    @Override
                    public @Nullable MethodVisitor visitMethod(
                            int access, String method, String descriptor, String signature, String[] thrown) {
                        HookSite site = replaced.get(name + "." + method + descriptor);
                        int flags = site == null ? access : access & ~Opcodes.ACC_NATIVE;
                        MethodVisitor code = super.visitMethod(flags, method, descriptor, signature, thrown);
                        if (site != null) {
                            HookCalls.writeBody(code, site, descriptor);
                            return null;
                        }
                        Integer locals = callers.get(method + descriptor);
                        if (isStream && method.equals("<init>")) {
                            return new Construction(code, name);
                        }
                        return locals == null ? code : new Hooking(code, name, locals);
                    }
                },
                0);
        return writer.toByteArray();
    }

    private @Nullable HookSite siteOf(String caller, String owner, String name, String descriptor) {
        if (!names.contains(name) || name.equals("nextLong") != NAME_MAKERS.contains(caller)) {
            return null;
        }
        return sites.get((name.equals("nextLong") ? "java/util/Random" : owner) + "." + name + descriptor);
    }

    private final class SitesCalledBy implements CallerSearch.Targets {
        private final String caller;

        SitesCalledBy(String caller) {
            this.caller = caller;
        }

        @Override
        public boolean mayInclude(String name) {
            return names.contains(name);
        }

        @Override
        public boolean include(String owner, String name, String descriptor) {
            return siteOf(caller, owner, name, descriptor) != null;
        }
    }

    private static final class Construction extends MethodVisitor {
        private final String className;
        private boolean delegates;

        Construction(MethodVisitor next, String className) {
            super(Opcodes.ASM9, next);
            this.className = className;
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean ofInterface) {
            delegates |= owner.equals(className) && name.equals("<init>");
            super.visitMethodInsn(opcode, owner, name, descriptor, ofInterface);
        }

        @Override
        public void visitInsn(int opcode) {
            if (opcode == Opcodes.RETURN && !delegates) {
                super.visitVarInsn(Opcodes.ALOAD, 0);
                super.visitMethodInsn(Opcodes.INVOKESTATIC, HOOKS, "constructed", "(Ljava/lang/Object;)V", false);
            }
            super.visitInsn(opcode);
        }
    }

    private final class Hooking extends MethodVisitor {
        private final String className;
        private final int firstFreeLocal;

        Hooking(MethodVisitor next, String className, int firstFreeLocal) {
            super(Opcodes.ASM9, next);
            this.className = className;
            this.firstFreeLocal = firstFreeLocal;
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean ofInterface) {
            HookSite site = siteOf(className, owner, name, descriptor);
            if (site == null) {
                super.visitMethodInsn(opcode, owner, name, descriptor, ofInterface);
                return;
            }
            HookCalls.writeGuardedCall(mv, site, opcode, owner, name, descriptor, firstFreeLocal);
        }
    }

    /** Computes frames without loading the class that is being rewritten. */
    private static final class Writer extends ClassWriter {
        private final ClassReader reader;

        Writer(ClassReader reader, int flags) {
            super(reader, flags);
            this.reader = reader;
        }

        @Override
        protected String getCommonSuperClass(String one, String other) {
            return super.getCommonSuperClass(loadable(one), loadable(other));
        }

        private String loadable(String type) {
            return type.equals(reader.getClassName()) ? reader.getSuperName() : type;
        }
    }
}
