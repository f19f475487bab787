package vmpi.comm;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.Supplier;
import vmpi.control.Registry;
import vmpi.datatype.TypeMap;
import vmpi.error.ErrorClass;
import vmpi.error.MpiError;
import vmpi.handle.Arguments;

/**
 * The collective part of a call that connects two groups, such as a spawn or an accept. Only the root learns of the
 * other group, and tells the rest.
 */
final class GroupJoins {
    private static final int NO_ERROR = 0;

    /** The other group, and the context of the intercommunicator. */
    @SuppressWarnings("ArrayRecordComponent")
    record Partners(long context, int[] peers) {
        static Partners decode(ByteBuffer bytes) {
            long context = bytes.getLong();
            int[] peers = new int[bytes.remaining() / Integer.BYTES];
            bytes.asIntBuffer().get(peers);
            return new Partners(context, peers);
        }

        byte[] encode() {
            ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES + peers.length * Integer.BYTES);
            bytes.putLong(context).asIntBuffer().put(peers);
            return bytes.array();
        }
    }

    private GroupJoins() {}

    /** The root runs {@code meeting}. If that fails, every member throws its error. */
    static Communicator join(Communicator local, int root, Supplier<Partners> meeting) {
        Arguments.below(root, local.intra().size(), ErrorClass.ROOT, "the root");
        int[] header = {NO_ERROR, 0};
        byte[] body = {};
        if (local.rank() == root) {
            try {
                body = meeting.get().encode();
            } catch (MpiError e) {
                header[0] = e.errorClass().code();
                body = e.reason().getBytes(StandardCharsets.UTF_8);
            }
            header[1] = body.length;
        }
        local.collectives().bcast(header, 2, TypeMap.INT, root).run();
        body = Arrays.copyOf(body, header[1]);
        local.collectives().bcast(body, body.length, TypeMap.BYTE, root).run();
        if (header[0] != NO_ERROR) {
            throw ErrorClass.of(header[0]).error(new String(body, StandardCharsets.UTF_8));
        }
        return open(local, Partners.decode(ByteBuffer.wrap(body)));
    }

    static Communicator open(Communicator local, Partners partners) {
        local.world().engine().pml().addProcs(partners.peers);
        return local.child(local.peerGroup(), local.peerGroup().of(partners.peers), null)
                .open(partners.context);
    }

    static Registry registry(World world, ErrorClass otherwise) {
        return world.rank()
                .supervisor()
                .registry()
                .orElseThrow(() -> otherwise.error("this call needs the name service; start the program with mpirun"));
    }
}
