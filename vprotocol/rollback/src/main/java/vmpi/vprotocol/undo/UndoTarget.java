package vmpi.vprotocol.undo;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one path is to be put back. Doing that twice does no harm, so an undo that was cut short is simply done again.
 *
 * @param base the old file, on which the patches go; without it they go on the file that is at the path
 * @param patches the parts that get old bytes, in the order in which those follow
 * @param neededSize how long the file at the path must be, to supply the other parts
 * @param limits what the job itself can have left at the path
 */
public record UndoTarget(
        String path,
        PathState wanted,
        @Nullable KeptLink base,
        List<Ranges.Range> patches,
        long neededSize,
        Limits limits) {
    /** A file that is newer or longer has been changed by someone else. */
    record Limits(long modifiedNs, long size) {}

    public static List<UndoTarget> readAll(DataInput in) throws IOException {
        List<UndoTarget> targets = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            targets.add(new UndoTarget(
                    in.readUTF(),
                    PathState.read(in),
                    in.readBoolean() ? KeptLink.read(in) : null,
                    readPatches(in),
                    in.readLong(),
                    new Limits(in.readLong(), in.readLong())));
        }
        return targets;
    }

    public static void writeAll(List<UndoTarget> targets, DataOutput out) throws IOException {
        out.writeInt(targets.size());
        for (UndoTarget target : targets) {
            target.write(out);
        }
    }

    /** How many bytes the patches of all these have. */
    public static long patchBytes(List<UndoTarget> targets) {
        return targets.stream()
                .flatMap(target -> target.patches.stream())
                .mapToLong(Ranges.Range::length)
                .sum();
    }

    /** Whether what is at the path must go first. A file that is still the old one is mended in place. */
    boolean replaces(PathState now) {
        boolean otherFile = now.isFile() && (base != null || (neededSize == 0 && now.inode() != wanted.inode()));
        return now.exists()
                && (now.kind() != wanted.kind() || otherFile || !now.target().equals(wanted.target()));
    }

    private void write(DataOutput out) throws IOException {
        out.writeUTF(path);
        wanted.write(out);
        out.writeBoolean(base != null);
        if (base != null) {
            base.write(out);
        }
        out.writeInt(patches.size());
        for (Ranges.Range patch : patches) {
            out.writeLong(patch.from());
            out.writeLong(patch.to());
        }
        out.writeLong(neededSize);
        out.writeLong(limits.modifiedNs);
        out.writeLong(limits.size);
    }

    private static List<Ranges.Range> readPatches(DataInput in) throws IOException {
        List<Ranges.Range> patches = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            patches.add(new Ranges.Range(in.readLong(), in.readLong()));
        }
        return patches;
    }
}
