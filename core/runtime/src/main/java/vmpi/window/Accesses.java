package vmpi.window;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import vmpi.comm.Communicator;
import vmpi.datatype.Access;
import vmpi.datatype.Basic;
import vmpi.datatype.Packing;
import vmpi.datatype.TypeMap;
import vmpi.error.ErrorClass;
import vmpi.handle.Arguments;
import vmpi.handle.Constants;
import vmpi.memory.Region;
import vmpi.op.Builtin;
import vmpi.op.Operator;
import vmpi.request.Transfer;

/**
 * The calls that read and write other ranks' windows. The origin's data is copied at once. Each call checks its
 * arguments and returns an operation, to be issued with a request or without.
 */
public final class Accesses {
    /** So many items at a displacement in a rank's window, or nowhere if the rank is {@code PROC_NULL}. */
    public record Place(int rank, long displacement, int count, TypeMap type) {}

    /** So many items at the start of one of the program's buffers. */
    public record Items(@Nullable Object buffer, int count, TypeMap type) {
        private Region view(Access access) {
            return access.view(new Region(), buffer, count, type);
        }
    }

    /** A checked access. */
    public final class Operation {
        /** Makes the access, and sees to it that the transfer, if there is one, is finished. */
        private final Consumer<@Nullable Transfer> action;

        private Operation(Consumer<@Nullable Transfer> action) {
            this.action = action;
        }

        public void issue() {
            action.accept(null);
        }

        /** Returns a request that is complete once the origin's buffers may be used. */
        public Transfer start() {
            Transfer transfer = new Transfer(comm.world().transfers(), comm.handler()).begin(null);
            action.accept(transfer);
            return transfer;
        }
    }

    /** Stands for the size of a window that only its target knows. */
    static final long DYNAMIC = -1;

    private final Communicator comm;
    private final Epochs epochs;
    private final @Nullable SharedSegments shared;

    /** Each rank's size and displacement unit, both in bytes. */
    private final long[] shapes;

    /** Collective. */
    Accesses(Communicator comm, Epochs epochs, long bytes, long unit, @Nullable SharedSegments shared) {
        this.shared = shared;
        this.comm = comm;
        this.epochs = epochs;
        this.shapes = new long[2 * comm.size()];
        comm.collectives()
                .allGather(new long[] {bytes, unit}, 2, TypeMap.LONG, shapes, 2, TypeMap.LONG)
                .run();
    }

    public Operation put(Items origin, Place place) {
        return operation(Command.Kind.PUT, Builtin.REPLACE, place, matching(origin, Access.READ, place), null);
    }

    public Operation get(Items origin, Place place) {
        return operation(Command.Kind.GET, Builtin.NO_OP, place, new Region(), matching(origin, Access.WRITE, place));
    }

    public Operation accumulate(Items origin, Place place, Operator operator) {
        if (operator == Builtin.NO_OP) {
            throw ErrorClass.OP.error("NO_OP is for the calls that also fetch");
        }
        Builtin builtin = checked(operator, origin, place);
        return operation(Command.Kind.ACCUMULATE, builtin, place, matching(origin, Access.READ, place), null);
    }

    public Operation getAccumulate(Items origin, Items result, Place place, Operator operator) {
        Builtin builtin = checked(operator, origin, place);
        Region data = builtin == Builtin.NO_OP ? new Region() : matching(origin, Access.READ, place);
        return operation(Command.Kind.GET_ACCUMULATE, builtin, place, data, matching(result, Access.WRITE, place));
    }

    public Operation fetchAndOp(
            @Nullable Object origin,
            @Nullable Object result,
            TypeMap type,
            int rank,
            long displacement,
            Operator operator) {
        return getAccumulate(
                new Items(origin, 1, type),
                new Items(result, 1, type),
                new Place(rank, displacement, 1, type),
                operator);
    }

    public Operation compareAndSwap(
            @Nullable Object origin,
            @Nullable Object compare,
            @Nullable Object result,
            TypeMap type,
            int rank,
            long displacement) {
        Basic leaf = type.usable().leaf();
        if (leaf == null || leaf.shape() != Basic.Shape.SCALAR || type.size() != leaf.bytes()) {
            throw ErrorClass.TYPE.error("compareAndSwap works on one value of a primitive type");
        }
        Region both = Packing.allocate(2 * type.size());
        new Items(origin, 1, type).view(Access.READ).copyTo(0, both, 0, type.size());
        new Items(compare, 1, type).view(Access.READ).copyTo(0, both, type.size(), type.size());
        Region into = new Items(result, 1, type).view(Access.WRITE);
        return operation(
                Command.Kind.COMPARE_AND_SWAP, Builtin.REPLACE, new Place(rank, displacement, 1, type), both, into);
    }

    private Operation operation(
            Command.Kind kind, Builtin operator, Place place, Region data, @Nullable Region result) {
        CommandQueue link = place.rank == Constants.PROC_NULL
                ? null
                : epochs.linkTo(comm.peerGroup().checked(place.rank, "the target"));
        if (link == null || place.type.bytes(place.count) == 0) {
            return atOnce(() -> {});
        }
        long offset = offset(place);
        SharedSegments segments = shared;
        if (segments != null) {
            return atOnce(() -> segments.access(kind, operator, place, offset, data, result));
        }
        Command command = Command.of(kind, operator, offset, place.count, place.type, data);
        return result == null
                ? atOnce(() -> link.access(command, null, null))
                : new Operation(transfer -> link.access(command, result, transfer));
    }

    private Operation atOnce(Runnable access) {
        return new Operation(transfer -> {
            access.run();
            if (transfer != null) {
                transfer.finish(null);
            }
        });
    }

    private long offset(Place place) {
        long size = shapes[2 * place.rank];
        long offset = Arguments.notNegative(place.displacement, ErrorClass.DISP, "the displacement")
                * shapes[2 * place.rank + 1];
        long start = offset + place.type.start(place.count);
        long end = offset + place.type.end(place.count);
        if (start < 0 || (size != DYNAMIC && end > size)) {
            throw ErrorClass.DISP.error("bytes " + start + " to " + (end - 1) + " are accessed, but the window of rank "
                    + place.rank + " has " + Math.max(size, 0));
        }
        return offset;
    }

    private static Region matching(Items items, Access access, Place place) {
        Region view = items.view(access);
        long targetBytes = place.type.bytes(place.count);
        if (view.length() != targetBytes) {
            throw ErrorClass.COUNT.error(
                    "the origin's items have " + view.length() + " bytes, and the target's " + targetBytes);
        }
        return view;
    }

    private static Builtin checked(Operator operator, Items origin, Place place) {
        if (!(operator instanceof Builtin builtin)) {
            throw ErrorClass.OP.error("a window takes only predefined operators");
        }
        if (!builtin.isOneSided()) {
            builtin.check(place.type);
            if (origin.type.bytes(origin.count) > 0 && origin.type.leaf() != place.type.leaf()) {
                throw ErrorClass.TYPE.error("the origin's type is made of " + origin.type.leaf()
                        + ", and the target's of " + place.type.leaf());
            }
        }
        return builtin;
    }
}
