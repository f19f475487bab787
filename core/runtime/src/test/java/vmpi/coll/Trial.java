package vmpi.coll;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.IntBinaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import vmpi.comm.Communicator;
import vmpi.comm.Worlds;
import vmpi.datatype.TypeMap;
import vmpi.group.PeerGroup;
import vmpi.handle.Constants;
import vmpi.op.Builtin;
import vmpi.op.Operator;
import vmpi.op.UserOperator;

/**
 * One random setting for the collectives: a layout, an operator, blocking or not, in place or not. All ranks draw the
 * same. An item is an {@code int}, and in a spread layout each is followed by a gap that must stay untouched.
 */
final class Trial {
    private static final int GAP = -7;

    private final Communicator comm;
    private final Collectives calls;
    private final PeerGroup partners;
    private final int me;
    private final int count;
    private final int seed;
    private final int stride;
    private final TypeMap type;
    private final boolean blocking;
    private final boolean inPlace;
    private final IntBinaryOperator model;
    private final Operator operator;

    Trial(Communicator comm, Random random, int count) {
        this.comm = comm;

        this.partners = comm.partners();
        this.me = comm.peerGroup().peer(comm.rank());
        this.count = count;
        this.seed = random.nextInt();
        this.stride = 1 + random.nextInt(2);
        this.type = TypeMap.INT.resized(0, (long) Integer.BYTES * stride).commit();
        this.blocking = random.nextBoolean();
        this.calls = blocking ? comm.collectives().blocking() : comm.collectives();
        this.inPlace = random.nextBoolean() && !comm.isInter();
        boolean commutative = random.nextInt(3) > 0;
        this.model = commutative ? Integer::sum : Trial::compose;
        this.operator = commutative ? Builtin.SUM : new UserOperator(this::composeAll, false);
    }

    void checkAll(int root) {
        perform(calls.barrier());
        broadcast(root);
        gathers(root);
        scatters(root);
        allGathers();
        allToAlls();
        reductions(root);
        reduceScatters();
        if (!comm.isInter()) {
            scans();
        }
    }

    void broadcast(int root) {
        int[] data = isRoot(root) ? buffer(items(me, 0, count)) : blank(count);
        perform(calls.bcast(data, count, type, root));
        if (root >= 0) {
            check("bcast", data, items(partners.peer(root), 0, count));
        }
    }

    private void gathers(int root) {
        int[] own = buffer(items(me, 0, count));
        int[] all = inPlace ? withOwnBlock(peer -> count) : blank(count * partners.size());
        perform(
                inPlace
                        ? calls.gather(isRoot(root) ? all : own, count, type, root)
                        : calls.gather(own, count, type, all, count, type, root));
        int[] counts = counts(this::length);
        int[] uneven = inPlace ? withOwnBlock(this::length) : blank(sum(counts));
        if (!inPlace) {
            perform(calls.gatherv(own, length(me), type, uneven, counts, starts(counts), type, root));
        } else {
            perform(
                    isRoot(root)
                            ? calls.gatherv(uneven, counts, starts(counts), type, root)
                            : calls.gatherv(own, length(me), type, root));
        }
        if (isRoot(root)) {
            check("gather", all, joined(peer -> items(peer, 0, count)));
            check("gatherv", uneven, joined(peer -> items(peer, 0, length(peer))));
        }
    }

    private void scatters(int root) {
        int[] all = buffer(joined(peer -> items(me, peer, count)));
        int[] own = blank(count);
        perform(
                inPlace
                        ? calls.scatter(isRoot(root) ? all : own, count, type, root)
                        : calls.scatter(all, count, type, own, count, type, root));
        int[] counts = counts(this::length);
        int[] uneven = buffer(joined(peer -> items(me, peer, length(peer))));
        int[] part = blank(length(me));
        if (!inPlace) {
            perform(calls.scatterv(uneven, counts, starts(counts), type, part, length(me), type, root));
        } else {
            perform(
                    isRoot(root)
                            ? calls.scatterv(uneven, counts, starts(counts), type, root)
                            : calls.scatterv(part, length(me), type, root));
        }
        if (root >= 0 && !(inPlace && isRoot(root))) {
            check("scatter", own, items(partners.peer(root), me, count));
            check("scatterv", part, items(partners.peer(root), me, length(me)));
        }
        check("scatter's source", all, joined(peer -> items(me, peer, count)));
    }

    private void allGathers() {
        int[] own = buffer(items(me, 0, count));
        int[] all = inPlace ? withOwnBlock(peer -> count) : blank(count * partners.size());
        perform(inPlace ? calls.allGather(all, count, type) : calls.allGather(own, count, type, all, count, type));
        check("allGather", all, joined(peer -> items(peer, 0, count)));
        int[] counts = counts(this::length);
        int[] uneven = inPlace ? withOwnBlock(this::length) : blank(sum(counts));
        perform(
                inPlace
                        ? calls.allGatherv(uneven, counts, starts(counts), type)
                        : calls.allGatherv(own, length(me), type, uneven, counts, starts(counts), type));
        check("allGatherv", uneven, joined(peer -> items(peer, 0, length(peer))));
    }

    private void allToAlls() {
        int[] out = buffer(joined(peer -> items(me, peer, count)));
        int[] in = inPlace ? out : blank(count * partners.size());
        perform(calls.allToAll(out, count, type, in, count, type));
        check("allToAll", in, joined(peer -> items(peer, me, count)));

        int[] sent = counts(peer -> length(31 * me + peer));
        int[] received = counts(peer -> length(31 * peer + me));
        int[] packed = joined(peer -> items(me, peer, length(31 * me + peer)));
        int[] expected = joined(peer -> items(peer, me, length(31 * peer + me)));
        in = blank(sum(received));
        perform(calls.allToAllv(packed, sent, starts(sent), TypeMap.INT, in, received, starts(received), type));
        check("allToAllv", in, expected);

        in = blank(sum(received));
        perform(calls.allToAllw(
                packed,
                sent,
                offsets(sent, TypeMap.INT),
                types(TypeMap.INT),
                in,
                received,
                offsets(received, type),
                types(type)));
        check("allToAllw", in, expected);
    }

    private void reductions(int root) {
        int[] own = buffer(items(me, 0, count));
        int[] result = inPlace ? own.clone() : blank(count);
        perform(calls.reduce(inPlace ? result : own, result, count, type, operator, root));
        if (isRoot(root)) {
            check("reduce", result, reduced(partners.size(), count));
        }
        result = inPlace ? own.clone() : blank(count);
        perform(calls.allReduce(inPlace ? result : own, result, count, type, operator));
        check("allReduce", result, reduced(partners.size(), count));
        check("reduce's source", own, items(me, 0, count));
    }

    private void reduceScatters() {
        // Both groups of an intercommunicator must reduce the same number of items.
        int block = count * (comm.isInter() ? partners.size() : 1);
        int total = block * comm.size();
        int[] all = reduced(partners.size(), total);
        int[] own = buffer(items(me, 0, total));
        int[] result = inPlace ? own.clone() : blank(block);
        perform(calls.reduceScatterBlock(inPlace ? result : own, result, block, type, operator));
        check(
                "reduceScatterBlock",
                Arrays.copyOf(result, block * stride),
                Arrays.copyOfRange(all, block * comm.rank(), block * (comm.rank() + 1)));

        int[] counts = IntStream.range(0, comm.size()).map(this::length).toArray();
        counts[counts.length - 1] += total - sum(counts);
        int first = starts(counts)[comm.rank()];
        result = blank(counts[comm.rank()]);
        perform(calls.reduceScatter(own, result, counts, type, operator));
        check("reduceScatter", result, Arrays.copyOfRange(all, first, first + counts[comm.rank()]));
    }

    private void scans() {
        int[] own = buffer(items(me, 0, count));
        int[] result = inPlace ? own.clone() : blank(count);
        perform(calls.scan(inPlace ? result : own, result, count, type, operator));
        check("scan", result, reduced(comm.rank() + 1, count));
        result = own.clone();
        perform(calls.exScan(inPlace ? result : own, result, count, type, operator));
        check("exScan", result, reduced(Math.max(1, comm.rank()), count));
    }

    private void perform(Schedule schedule) {
        if (blocking) {
            schedule.run();
        } else {
            Worlds.await(comm, schedule.start());
        }
    }

    private void check(String call, int[] actual, int[] expected) {
        assertThat(Arrays.mismatch(actual, buffer(expected)))
                .as(
                        "first difference after %s of %d at peer %d, stride %d, in place %b",
                        call, count, me, stride, inPlace)
                .isEqualTo(-1);
    }

    private boolean isRoot(int root) {
        return comm.isInter() ? root == Constants.ROOT : root == comm.rank();
    }

    /** What one peer has for another. */
    private int[] items(int from, int to, int length) {
        return new SplittableRandom(seed + 1000L * from + to).ints(length).toArray();
    }

    /** A length from 0 to the count, which is often 0. */
    private int length(int key) {
        return count * new SplittableRandom((long) seed - key).nextInt(4) / 3;
    }

    private int[] reduced(int ranks, int length) {
        int[] total = items(partners.peer(0), 0, length);
        for (int rank = 1; rank < ranks; rank++) {
            int[] next = items(partners.peer(rank), 0, length);
            Arrays.setAll(total, i -> model.applyAsInt(total[i], next[i]));
        }
        return total;
    }

    private int[] joined(IntFunction<int[]> ofPeer) {
        return Arrays.stream(partners.peers())
                .flatMap(peer -> Arrays.stream(ofPeer.apply(peer)))
                .toArray();
    }

    private int[] withOwnBlock(IntUnaryOperator length) {
        return buffer(
                joined(peer -> peer == me ? items(me, 0, length.applyAsInt(me)) : new int[length.applyAsInt(peer)]));
    }

    private int[] counts(IntUnaryOperator ofPeer) {
        return Arrays.stream(partners.peers()).map(ofPeer).toArray();
    }

    private TypeMap[] types(TypeMap each) {
        return Collections.nCopies(partners.size(), each).toArray(TypeMap[]::new);
    }

    private int[] buffer(int[] items) {
        int[] buffer = blank(items.length);
        for (int i = 0; i < items.length; i++) {
            buffer[i * stride] = items[i];
        }
        return buffer;
    }

    private int[] blank(int length) {
        int[] buffer = new int[length * stride];
        Arrays.fill(buffer, GAP);
        return buffer;
    }

    private void composeAll(ByteBuffer in, ByteBuffer inOut, int items) {
        for (int at = 0; at < items * type.extent(); at += (int) type.extent()) {
            inOut.putInt(at, compose(in.getInt(at), inOut.getInt(at)));
        }
    }

    /** Composes two maps {@code x -> a x + b} of 16-bit numbers: associative, and not commutative. */
    private static int compose(int first, int second) {
        int factor = second >>> 16 | 1;
        return ((first >>> 16 | 1) * factor) << 16 | (((first * factor) + second) & 0xffff);
    }

    private static int[] offsets(int[] counts, TypeMap each) {
        return Arrays.stream(starts(counts))
                .map(start -> (int) each.displacement(start))
                .toArray();
    }

    private static int[] starts(int[] counts) {
        return IntStream.range(0, counts.length)
                .map(rank -> sum(Arrays.copyOf(counts, rank)))
                .toArray();
    }

    private static int sum(int[] counts) {
        return Arrays.stream(counts).sum();
    }
}
