package vmpi.vprotocol.capture.jdk;

import java.io.ByteArrayOutputStream;
import java.io.CharArrayWriter;
import java.io.Closeable;
import java.io.FileDescriptor;
import java.io.Flushable;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.lang.instrument.Instrumentation;
import java.lang.ref.WeakReference;
import java.lang.reflect.Modifier;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;
import vmpi.memory.OwnWork;
import vmpi.vprotocol.capture.files.Buffers;
import vmpi.vprotocol.capture.files.FileName;
import vmpi.vprotocol.capture.files.OpenFile;

/**
 * The streams, readers and writers around the program's files and its standard output. A file has no reference to them,
 * so each is recorded weakly as it is constructed. A checkpoint follows their fields to find which file each leads to.
 */
final class Wrappers implements Buffers {
    private static final int LONGEST_CHAIN = 12;
    private static final int FIRST_SWEEP = 1024;
    private static final Object STANDARD_OUTPUT = "standard output";

    /** The JDK's writers that keep nothing once they are flushed, beside what {@link Counters} saves. */
    private static final Set<String> PLAIN = Set.of(
            "java.io.FileOutputStream",
            "java.io.FilterOutputStream",
            "java.io.BufferedOutputStream",
            "java.io.DataOutputStream",
            "java.io.PrintStream",
            "java.io.FileWriter",
            "java.io.OutputStreamWriter",
            "java.io.BufferedWriter",
            "java.io.PrintWriter",
            "sun.nio.cs.StreamEncoder",
            "sun.nio.ch.ChannelOutputStream",
            "java.nio.channels.Channels$1");

    private final Descriptors descriptors;
    private final Loggers loggers = new Loggers();
    private List<WeakReference<Object>> fresh = new ArrayList<>();
    private volatile boolean anyFresh;
    private int sweepAt = FIRST_SWEEP;
    private List<Object> standardStreams = List.of();

    /** Those that led to a file, or to standard output, when they were last followed. The saving thread owns them. */
    private final List<WeakReference<Object>> ofFiles = new ArrayList<>();

    private final List<WeakReference<Object>> ofOutput = new ArrayList<>();

    Wrappers(Descriptors descriptors) {
        this.descriptors = descriptors;
    }

    void start(Instrumentation instrumentation) {
        standardStreams = List.of(System.out, System.err, FileDescriptor.out, FileDescriptor.err);
        loggers.start(instrumentation);
    }

    void add(Object stream) {
        boolean inMemory = stream instanceof ByteArrayOutputStream
                || stream instanceof StringWriter
                || stream instanceof CharArrayWriter
                || stream instanceof StringReader;
        if (!inMemory && OwnWork.ofThisThread().mode() == OwnWork.Mode.PROGRAM) {
            note(new WeakReference<>(stream));
        }
    }

    @Override
    public void flushOutput() {
        sort();
        for (int i = ofOutput.size() - 1; i >= 0; i--) {
            Object wrapper = ofOutput.get(i).get();
            if (wrapper == null) {
                ofOutput.remove(i);
            } else if (isPlain(wrapper)) {
                flush(wrapper);
            }
        }
    }

    /** Flushes the newest first, since outer streams are constructed after the inner ones. */
    @Override
    public Optional<String> flush() {
        flushOutput();
        ofFiles.removeIf(wrapper -> !(destinationOf(wrapper.get(), 0) instanceof OpenFile));
        List<Object> all = new ArrayList<>(alive(ofOutput));
        all.addAll(alive(ofFiles));
        all.addAll(loggers.managers());
        Collections.reverse(all);
        Optional<String> obstacle = Optional.empty();
        for (Object wrapper : all) {
            Object destination = writes(wrapper) ? destinationOf(wrapper, 0) : null;
            if (destination != null && isPlain(wrapper)) {
                flush(wrapper);
            } else if (destination != null && !isFinished(wrapper)) {
                obstacle = Optional.of((destination instanceof OpenFile file ? file.name() : destination)
                        + " is written through a " + wrapper.getClass().getName() + ", whose state no checkpoint "
                        + "holds. Close it before the save, and open it again to append");
            }
        }
        return obstacle;
    }

    @Override
    public long readingState(OpenFile file) {
        long state = 0;
        for (Object wrapper : around(file)) {
            if (!writes(wrapper)) {
                state = FileName.mix(state, Counters.sum(wrapper));
            }
        }
        return state;
    }

    @Override
    public byte[] save(OpenFile file) {
        return Counters.save(countersAround(file));
    }

    @Override
    public void restore(OpenFile file, byte[] saved) {
        Counters.restore(countersAround(file), saved);
    }

    private List<Object> countersAround(OpenFile file) {
        List<Object> owners = new ArrayList<>();
        for (Object wrapper : around(file)) {
            if (writes(wrapper)) {
                owners.add(wrapper);
                owners.addAll(Loggers.policiesOf(wrapper));
            }
        }
        return owners;
    }

    private List<Object> around(OpenFile file) {
        List<Object> all = new ArrayList<>(alive(ofFiles));
        all.addAll(loggers.known());
        all.removeIf(wrapper -> !file.equals(destinationOf(wrapper, 0)));
        return all;
    }

    private synchronized void note(WeakReference<Object> stream) {
        if (fresh.size() == sweepAt) {
            List<WeakReference<Object>> kept = new ArrayList<>();
            for (WeakReference<Object> other : fresh) {
                if (!other.refersTo(null)) {
                    kept.add(other);
                }
            }
            fresh = kept;
            sweepAt = Math.max(FIRST_SWEEP, 2 * kept.size());
        }
        fresh.add(stream);
        anyFresh = true;
    }

    private synchronized List<WeakReference<Object>> takeFresh() {
        List<WeakReference<Object>> taken = fresh;
        fresh = new ArrayList<>();
        sweepAt = FIRST_SWEEP;
        anyFresh = false;
        return taken;
    }

    private void sort() {
        if (anyFresh) {
            for (WeakReference<Object> reference : takeFresh()) {
                Object destination = destinationOf(reference.get(), 0);
                if (destination != null) {
                    (destination instanceof OpenFile ? ofFiles : ofOutput).add(reference);
                }
            }
        }
    }

    /** The {@link OpenFile} that a stream leads to, or {@link #STANDARD_OUTPUT}; null for anything else. */
    @SuppressWarnings("ReferenceEquality")
    private @Nullable Object destinationOf(@Nullable Object stream, int depth) {
        FileDescriptor descriptor = Internals.descriptorOf(stream);
        if (stream == null || depth > LONGEST_CHAIN) {
            return null;
        } else if (standardStreams.stream().anyMatch(standard -> standard == stream || standard == descriptor)) {
            return STANDARD_OUTPUT;
        } else if (descriptor != null) {
            return descriptors.of(descriptor);
        }
        for (Fields.Reference field : Fields.of(stream).references()) {
            Object inner = field.get(stream);
            // A writer's lock is the writer around it, or itself.
            Object found = inner instanceof Closeable
                            && !field.name().equals("lock")
                            && !field.name().startsWith("this$")
                    ? destinationOf(inner, depth + 1)
                    : null;
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    private static List<Object> alive(List<WeakReference<Object>> references) {
        return references.stream()
                .map(WeakReference::get)
                .filter(Objects::nonNull)
                .toList();
    }

    private static boolean writes(Object wrapper) {
        return wrapper instanceof Flushable || Loggers.isOfALogger(wrapper);
    }

    /** A class from elsewhere is plain if it holds nothing but other streams, texts and numbers. */
    private static boolean isPlain(Object wrapper) {
        Class<?> type = wrapper.getClass();
        if (Loggers.isOfALogger(wrapper)) {
            return true;
        } else if (type.getClassLoader() == null) {
            return PLAIN.contains(type.getName()) || type.getName().startsWith("vmpi.");
        }
        while (type.getClassLoader() != null) {
            type = type.getSuperclass();
        }
        return (Modifier.isAbstract(type.getModifiers()) || PLAIN.contains(type.getName()))
                && Fields.of(wrapper).references().stream()
                        .filter(field -> !field.ofTheJdk() && !field.name().startsWith("this$"))
                        .map(field -> field.get(wrapper))
                        .allMatch(Wrappers::holdsNoData);
    }

    private static boolean holdsNoData(@Nullable Object value) {
        return value == null
                || value instanceof Closeable
                || value instanceof String
                || value instanceof Path
                || value instanceof java.io.File
                || value instanceof Charset
                || value instanceof Enum<?>;
    }

    /**
     * A finished gzip member, of several in one file, holds no more state, though it may not have been collected yet.
     */
    private static boolean isFinished(Object wrapper) {
        return wrapper instanceof DeflaterOutputStream
                && !(wrapper instanceof ZipOutputStream)
                && Fields.of(wrapper).references().stream()
                        .anyMatch(field -> field.get(wrapper) instanceof Deflater deflater && deflater.finished());
    }

    /** If this fails, so will the program's own next write. */
    private static void flush(Object wrapper) {
        try {
            if (wrapper instanceof Flushable flushable) {
                flushable.flush();
            } else {
                Loggers.flush(wrapper);
            }
        } catch (IOException closedOrFull) {
            // The bytes stay in its buffer.
        }
    }
}
