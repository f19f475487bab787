package vmpi.launch;

import java.io.IOException;
import java.io.Writer;
import java.lang.reflect.Field;
import java.net.StandardProtocolFamily;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.security.SecureRandom;
import java.util.List;
import java.util.Properties;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import picocli.CommandLine.Mixin;
import vmpi.vprotocol.ProtocolComponent;

/** Has a second core set up the parts of the JDK that every job needs, while the first reads the command line. */
final class WarmUp {
    private WarmUp() {}

    static void start() {
        Thread thread = new Thread(WarmUp::run, "vmpi-warm-up");
        thread.setDaemon(true);
        thread.start();
    }

    /** It initialises none of vmpi's classes, which two threads might do in opposite orders. */
    private static void run() {
        try {
            readAnnotations(MpirunOptions.class);
            List<?> unusedProviders =
                    ServiceLoader.load(ProtocolComponent.class).stream().toList();
            Selector.open().close();
            ServerSocketChannel.open(StandardProtocolFamily.UNIX).close();
            long unusedNumber = new SecureRandom().nextLong();
            ProcessHandle unusedHandle = ProcessHandle.current();
            new Properties().store(Writer.nullWriter(), null);
        } catch (IOException | RuntimeException | ServiceConfigurationError e) {
            // The job meets it again, and reports it.
        }
    }

    /** The JDK makes a class for each kind of annotation, which is half of picocli's time. It keeps what has been read. */
    private static void readAnnotations(Class<?> options) {
        for (Field field : options.getDeclaredFields()) {
            if (field.isAnnotationPresent(Mixin.class)) {
                readAnnotations(field.getType());
            }
        }
    }
}
