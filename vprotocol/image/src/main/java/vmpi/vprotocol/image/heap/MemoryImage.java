package vmpi.vprotocol.image.heap;

import java.io.ByteArrayOutputStream;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import vmpi.memory.Region;

/** A small heap that is saved in memory, to try saving and restoring. */
public final class MemoryImage {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    /** The survey has its roots. */
    public void write(Survey survey) {
        survey.complete();
        Output out = new Output(region -> {
            byte[] piece = new byte[(int) region.length()];
            region.copyTo(0, Region.of(piece), 0, piece.length);
            bytes.writeBytes(piece);
        });
        survey.write(out);
        out.flush();
    }

    /** Returns copies of the roots. */
    public Iterator<@Nullable Object> read(Catalog catalog, Constants constants) {
        Region left = Region.of(bytes.toByteArray());
        Input in = new Input(into -> {
            left.copyTo(0, into, 0, into.length());
            left.narrow(into.length(), left.length() - into.length());
        });
        return new HeapReader(catalog, constants, in).read();
    }
}
