package vmpi.mpj;

import static vmpi.datatype.TypeMap.BYTE;
import static vmpi.datatype.TypeMap.INT;

import java.util.Arrays;
import vmpi.coll.Collectives;

/** Collectives on byte arrays whose lengths only their senders know. Each passes the lengths first. */
record Parcels(Collectives all, int ranks) {
    /** Parcels side by side. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Bundle(byte[] bytes, int[] lengths, int[] starts) {
        static Bundle withRoomFor(int[] lengths) {
            int[] starts = new int[lengths.length + 1];
            for (int i = 0; i < lengths.length; i++) {
                starts[i + 1] = Math.addExact(starts[i], lengths[i]);
            }
            return new Bundle(new byte[starts[lengths.length]], lengths, starts);
        }

        static Bundle of(byte[][] parcels) {
            Bundle bundle = withRoomFor(
                    Arrays.stream(parcels).mapToInt(parcel -> parcel.length).toArray());
            for (int i = 0; i < parcels.length; i++) {
                System.arraycopy(parcels[i], 0, bundle.bytes, bundle.starts[i], parcels[i].length);
            }
            return bundle;
        }

        byte[][] parcels() {
            byte[][] parcels = new byte[lengths.length][];
            Arrays.setAll(parcels, i -> Arrays.copyOfRange(bytes, starts[i], starts[i + 1]));
            return parcels;
        }
    }

    byte[] bcast(byte[] parcel, int root) {
        int[] length = {parcel.length};
        all.bcast(length, 1, INT, root).run();
        byte[] bytes = Arrays.copyOf(parcel, length[0]);
        all.bcast(bytes, bytes.length, BYTE, root).run();
        return bytes;
    }

    /** Ranks other than the root get empty parcels. */
    byte[][] gather(byte[] own, int root) {
        int[] lengths = new int[ranks];
        all.gather(new int[] {own.length}, 1, INT, lengths, 1, INT, root).run();
        Bundle in = Bundle.withRoomFor(lengths);
        all.gatherv(own, own.length, BYTE, in.bytes, lengths, in.starts, BYTE, root)
                .run();
        return in.parcels();
    }

    byte[] scatter(byte[][] parcels, int root) {
        Bundle out = Bundle.of(parcels);
        int[] length = new int[1];
        all.scatter(out.lengths, 1, INT, length, 1, INT, root).run();
        byte[] own = new byte[length[0]];
        all.scatterv(out.bytes, out.lengths, out.starts, BYTE, own, own.length, BYTE, root)
                .run();
        return own;
    }

    byte[][] allGather(byte[] own) {
        int[] lengths = new int[ranks];
        all.allGather(new int[] {own.length}, 1, INT, lengths, 1, INT).run();
        Bundle in = Bundle.withRoomFor(lengths);
        all.allGatherv(own, own.length, BYTE, in.bytes, lengths, in.starts, BYTE)
                .run();
        return in.parcels();
    }

    byte[][] allToAll(byte[][] parcels) {
        Bundle out = Bundle.of(parcels);
        int[] lengths = new int[ranks];
        all.allToAll(out.lengths, 1, INT, lengths, 1, INT).run();
        Bundle in = Bundle.withRoomFor(lengths);
        all.allToAllv(out.bytes, out.lengths, out.starts, BYTE, in.bytes, lengths, in.starts, BYTE)
                .run();
        return in.parcels();
    }
}
