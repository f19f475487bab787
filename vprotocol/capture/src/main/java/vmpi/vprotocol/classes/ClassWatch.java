package vmpi.vprotocol.classes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.net.URL;
import java.net.URLDecoder;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.List;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;
import vmpi.control.Notice;
import vmpi.control.Registry;
import vmpi.control.Session;
import vmpi.error.Surroundings;
import vmpi.memory.OwnWork;
import vmpi.vprotocol.log.Item;
import vmpi.vprotocol.log.RankLog;

/** Shows each of the program's class files to {@link ClassChanges}, as its class is loaded. */
public final class ClassWatch implements ClassFileTransformer {
    private final ClassChanges changes;
    private final long launchedMs;

    private ClassWatch(ClassChanges changes, long launchedMs) {
        this.changes = changes;
        this.launchedMs = launchedMs;
    }

    /** Does not return if a class file that the rank has run has changed, or is missing. */
    public static void install(RankLog log, Session session, Instrumentation instrumentation) {
        OwnWork.Mode before = OwnWork.begin();
        try {
            instrumentation.addTransformer(open(log, session));
        } finally {
            OwnWork.end(before);
        }
    }

    private static ClassWatch open(RankLog log, Session session) {
        Registry registry = session.supervisor().registry().orElseThrow();
        Notice.Classes earlier = registry.classes();
        ClassChanges changes = new ClassChanges(
                log.rank(), session.supervisor(), new ClassList(earlier.lines()), registry::addClasses);
        changes.checkAll();
        List<String> lines = List.of(earlier.lines());
        if (!lines.contains(ClassList.FORMAT)) {
            DirectBuffer item = log.disk().peek(log.rank(), Item.CLASSES.fileName());
            if (item != null) {
                takeOver(item, changes, lines.contains(ClassList.ACCEPTED));
            }
            registry.addClasses(ClassList.FORMAT);
        }
        return new ClassWatch(changes, earlier.sinceMs());
    }

    private static void takeOver(DirectBuffer item, ClassChanges changes, boolean accepted) {
        try {
            HashedClasses hashed = new HashedClasses(item, System.getProperty("java.class.path", ""));
            if (accepted) {
                hashed.changed().forEach(changes::check);
            } else {
                changes.onChanged(hashed.changed());
            }
            hashed.unchanged().forEach(changes::check);
        } catch (IOException e) {
            throw Surroundings.fault("cannot search the class path", e);
        }
    }

    @Override
    public byte @Nullable [] transform(
            Module module,
            @Nullable ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> redefined,
            @Nullable ProtectionDomain domain,
            byte[] bytes) {
        CodeSource source = domain == null ? null : domain.getCodeSource();
        if (loader != null && name != null && source != null && redefined == null && !isJdks(module)) {
            OwnWork.Mode before = OwnWork.begin();
            try {
                watch(loader, name, source.getLocation());
            } finally {
                OwnWork.end(before);
            }
        }
        return null;
    }

    /** Under other loaders, a file that is newer than {@code mpirun} is not checked: the program has made it, and may delete it. */
    private void watch(ClassLoader loader, String name, @Nullable URL source) {
        if (loader == ClassLoader.getSystemClassLoader()) {
            changes.check(ClassFile.onClassPath(name));
        } else if (source != null && source.getProtocol().equals("file")) {
            // As the JDK's loaders do, this also takes a URL in which blanks are not escaped.
            ClassFile file =
                    ClassFile.in(new File(URLDecoder.decode(source.getPath().replace("+", "%2B"), UTF_8)), name);
            if (file.file().lastModified() < launchedMs) {
                changes.check(file);
            }
        }
    }

    public static boolean isJdks(Module module) {
        return module.isNamed()
                && (module.getName().startsWith("java.") || module.getName().startsWith("jdk."));
    }
}
