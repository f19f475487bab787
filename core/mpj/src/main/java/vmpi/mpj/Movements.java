package vmpi.mpj;

import org.jspecify.annotations.Nullable;
import vmpi.coll.Collectives;
import vmpi.comm.Communicator;
import vmpi.datatype.TypeMap;

/** The collectives that move slices. The buffer that every rank has decides whether they travel as parcels. */
public record Movements(Communicator comm) {
    public void bcast(Slice items, int count, int root) {
        if (!items.isParcel()) {
            all().bcast(items.memory(), count, items.map(), root).run();
        } else if (comm.rank() == root) {
            parcels().bcast(items.encode(count), root);
        } else {
            items.decode(parcels().bcast(new byte[0], root), count);
        }
    }

    public void gather(Slice out, int sendCount, Slice in, int receiveCount, int root) {
        if (out.isParcel()) {
            gatherv(out, sendCount, even(in, receiveCount), root);
        } else {
            all().gather(out.memory(), sendCount, out.map(), atRoot(in, root), receiveCount, in.map(), root)
                    .run();
        }
    }

    public void gatherv(Slice out, int count, Spread in, int root) {
        if (out.isParcel()) {
            byte[][] parcels = parcels().gather(out.encode(count), root);
            if (comm.rank() == root) {
                in.decode(parcels);
            }
        } else {
            Object into = atRoot(in.items(), root);
            TypeMap type = in.items().map();
            all().gatherv(out.memory(), count, out.map(), into, in.counts(), in.displacements(), type, root)
                    .run();
        }
    }

    public void scatter(Slice out, int sendCount, Slice in, int receiveCount, int root) {
        if (in.isParcel()) {
            scatterv(even(out, sendCount), in, receiveCount, root);
        } else {
            all().scatter(atRoot(out, root), sendCount, out.map(), in.memory(), receiveCount, in.map(), root)
                    .run();
        }
    }

    public void scatterv(Spread out, Slice in, int count, int root) {
        if (in.isParcel()) {
            byte[][] parcels = comm.rank() == root ? out.encode(comm.size()) : new byte[0][];
            in.decode(parcels().scatter(parcels, root), count);
        } else {
            Object from = atRoot(out.items(), root);
            TypeMap type = out.items().map();
            all().scatterv(from, out.counts(), out.displacements(), type, in.memory(), count, in.map(), root)
                    .run();
        }
    }

    public void allGather(Slice out, int sendCount, Slice in, int receiveCount) {
        if (out.isParcel()) {
            allGatherv(out, sendCount, even(in, receiveCount));
        } else {
            all().allGather(out.memory(), sendCount, out.map(), in.memory(), receiveCount, in.map())
                    .run();
        }
    }

    public void allGatherv(Slice out, int count, Spread in) {
        if (out.isParcel()) {
            in.decode(parcels().allGather(out.encode(count)));
        } else {
            Slice into = in.items();
            all().allGatherv(out.memory(), count, out.map(), into.memory(), in.counts(), in.displacements(), into.map())
                    .run();
        }
    }

    public void allToAll(Slice out, int sendCount, Slice in, int receiveCount) {
        if (out.isParcel()) {
            allToAllv(even(out, sendCount), even(in, receiveCount));
        } else {
            Object from = out.memory();
            all().allToAll(from, sendCount, out.map(), in.memoryBeside(out, from), receiveCount, in.map())
                    .run();
        }
    }

    public void allToAllv(Spread out, Spread in) {
        if (out.items().isParcel()) {
            in.decode(parcels().allToAll(out.encode(comm.size())));
            return;
        }
        Object from = out.items().memory();
        all().allToAllv(
                        from,
                        out.counts(),
                        out.displacements(),
                        out.items().map(),
                        in.items().memoryBeside(out.items(), from),
                        in.counts(),
                        in.displacements(),
                        in.items().map())
                .run();
    }

    private @Nullable Object atRoot(Slice items, int root) {
        return comm.rank() == root ? items.memory() : null;
    }

    private Spread even(Slice items, int count) {
        return Spread.even(items, count, comm.size());
    }

    private Collectives all() {
        return comm.collectives();
    }

    private Parcels parcels() {
        return new Parcels(all(), comm.size());
    }
}
