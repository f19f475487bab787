package vmpi.vprotocol.image;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.agrona.UnsafeApi;
import vmpi.vprotocol.image.heap.Input;
import vmpi.vprotocol.image.heap.Output;
import vmpi.vprotocol.image.jvm.Mismatch;
import vmpi.vprotocol.image.rewrite.FrameId;

/**
 * The start of an image, which a new process reads before it loads the program's first class. After it comes the heap. Its
 * first number is its format, and each list follows its length.
 *
 * @param platform the JDK, and how it lays out objects
 * @param acceptedChanges how often the user had accepted changes to the program's classes
 * @param properties the system properties that the program has changed; an empty list for one that it has removed
 * @param initialized the program's classes whose initialisers have run
 * @param failed those whose initialisers have thrown
 * @param stack outermost first
 */
record ImageHeader(
        String platform,
        int acceptedChanges,
        boolean threadMultiple,
        Map<String, List<String>> properties,
        List<String> initialized,
        List<String> failed,
        List<FrameId> stack) {
    private static final int FORMAT = 1;

    /** Programs and libraries keep the offsets of fields in variables, so those must stay as they are too. */
    static String thisPlatform() {
        return "Java " + Runtime.version() + " of " + System.getProperty("java.vm.vendor") + " on "
                + System.getProperty("os.arch") + ", with references of " + UnsafeApi.arrayIndexScale(Object[].class)
                + " bytes and headers of " + UnsafeApi.objectFieldOffset(Integer.class, "value");
    }

    void write(Output out) {
        out.writeInt(FORMAT).writeText(platform).writeInt(acceptedChanges).writeInt(threadMultiple ? 1 : 0);
        out.writeInt(properties.size());
        properties.forEach((name, value) -> write(value, out.writeText(name)));
        write(initialized, out);
        write(failed, out);
        out.writeInt(stack.size());
        for (FrameId frame : stack) {
            out.writeText(frame.owner()).writeText(frame.method()).writeText(frame.descriptor());
            out.writeInt(frame.site()).writeInt(frame.checksum());
        }
    }

    static ImageHeader read(Input in) {
        int format = in.readInt();
        if (format != FORMAT) {
            throw new Mismatch("it has format " + format + ", and this vmpi reads format " + FORMAT);
        }
        String platform = in.readText();
        int acceptedChanges = in.readInt();
        boolean threadMultiple = in.readInt() != 0;
        Map<String, List<String>> properties = new TreeMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            properties.put(in.readText(), readTexts(in));
        }
        List<String> initialized = readTexts(in);
        List<String> failed = readTexts(in);
        List<FrameId> stack = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            stack.add(new FrameId(in.readText(), in.readText(), in.readText(), in.readInt(), in.readInt()));
        }
        return new ImageHeader(platform, acceptedChanges, threadMultiple, properties, initialized, failed, stack);
    }

    private static void write(List<String> texts, Output out) {
        out.writeInt(texts.size());
        texts.forEach(out::writeText);
    }

    private static List<String> readTexts(Input in) {
        List<String> texts = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            texts.add(in.readText());
        }
        return texts;
    }
}
