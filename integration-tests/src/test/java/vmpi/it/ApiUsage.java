package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Finds, from class files, the members of an API that some programs neither refer to nor override. */
final class ApiUsage {
    private record Member(String owner, String signature) {
        @Override
        public String toString() {
            return owner + "." + signature;
        }
    }

    private final Map<String, String> superclasses = new HashMap<>();
    private final Set<Member> offered = new HashSet<>();
    private final Set<Member> references = new HashSet<>();

    private ApiUsage() {}

    /** Constants are left out, since the compiler copies them into the program. */
    static List<String> unused(Path api, Path programs) throws IOException {
        ApiUsage usage = new ApiUsage();
        read(api, usage.new Offers());
        read(programs, usage.new Uses());
        assertThat(usage.offered).hasSizeGreaterThan(100);
        Set<Member> unused = new HashSet<>(usage.offered);
        usage.references.forEach(reference -> unused.remove(usage.resolve(reference)));
        return unused.stream().map(Member::toString).sorted().toList();
    }

    private Member resolve(Member reference) {
        Member member = reference;
        while (!offered.contains(member) && superclasses.containsKey(member.owner)) {
            member = new Member(superclasses.get(member.owner), member.signature);
        }
        return member;
    }

    private static void read(Path folder, ClassVisitor visitor) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".class")).toList()) {
                new ClassReader(Files.readAllBytes(file)).accept(visitor, 0);
            }
        }
    }

    private abstract class Reader extends ClassVisitor {
        String owner;
        int classAccess;

        Reader() {
            super(Opcodes.ASM9);
        }

        @Override
        public void visit(int version, int access, String name, String generic, String parent, String[] interfaces) {
            owner = name;
            classAccess = access;
            superclasses.put(name, parent);
        }
    }

    private final class Offers extends Reader {
        @Override
        public FieldVisitor visitField(int access, String name, String descriptor, String generic, Object constant) {
            if (constant == null) {
                offer(access, name + descriptor);
            }
            return null;
        }

        @Override
        public MethodVisitor visitMethod(int access, String name, String descriptor, String generic, String[] thrown) {
            offer(access, name + descriptor);
            return null;
        }

        private void offer(int access, String signature) {
            int visible = Opcodes.ACC_PUBLIC | ((classAccess & Opcodes.ACC_FINAL) == 0 ? Opcodes.ACC_PROTECTED : 0);
            if ((classAccess & Opcodes.ACC_PUBLIC) != 0
                    && (access & visible) != 0
                    && (access & Opcodes.ACC_SYNTHETIC) == 0) {
                offered.add(new Member(owner, signature));
            }
        }
    }

    private final class Uses extends Reader {
        @Override
        public MethodVisitor visitMethod(int access, String name, String descriptor, String generic, String[] thrown) {
            references.add(new Member(owner, name + descriptor));
            return new Instructions();
        }
    }

    private final class Instructions extends MethodVisitor {
        Instructions() {
            super(Opcodes.ASM9);
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
            references.add(new Member(owner, name + descriptor));
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean ofInterface) {
            references.add(new Member(owner, name + descriptor));
        }

        @Override
        public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
            for (Object argument : arguments) {
                if (argument instanceof Handle method) {
                    references.add(new Member(method.getOwner(), method.getName() + method.getDesc()));
                }
            }
        }
    }
}
