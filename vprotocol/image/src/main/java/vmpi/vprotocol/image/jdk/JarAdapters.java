package vmpi.vprotocol.image.jdk;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.image.heap.Adapter;
import vmpi.vprotocol.image.jvm.Jvm;
import vmpi.vprotocol.image.jvm.Obstacle;

/** For the streams of a jar's entries that have been closed, and that a reader still refers to. They are saved without the jar. */
final class JarAdapters {
    private JarAdapters() {}

    static void addTo(Map<String, Adapter> adapters) {
        new Entries("java.util.zip.ZipFile$ZipFileInputStream").addTo(adapters);
        new Entries("java.util.zip.ZipFile$ZipFileInflaterInputStream").addTo(adapters);
        new Resources().addTo(adapters);
    }

    private static final class Entries extends Without {
        Entries(String owner) {
            super(owner, "this$0", "cleanable");
        }

        @Override
        public @Nullable Object stateOf(Object stream) {
            Obstacle.require(
                    (Boolean) Jvm.get(stream, "closeRequested"), "it is reading an entry of a jar or zip file");
            return null;
        }
    }

    /** Closing it again asks its connection, so it gets one that leads nowhere. */
    private static final class Resources extends Without {
        Resources() {
            super("sun.net.www.protocol.jar.JarURLConnection$JarURLInputStream", "this$0");
        }

        @Override
        public Object stateOf(Object stream) {
            return true;
        }

        @Override
        public void finish(Object stream, Object state) {
            try {
                Jvm.set(stream, "this$0", URI.create("jar:file:/none!/").toURL().openConnection());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
