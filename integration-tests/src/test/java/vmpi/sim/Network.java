package vmpi.sim;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import vmpi.btl.Btl;
import vmpi.btl.Fragment;
import vmpi.btl.FragmentPool;
import vmpi.btl.Lane;
import vmpi.control.Report;
import vmpi.memory.Region;

/** One bounded queue for each directed pair of processes, in which each fragment takes a random time. */
final class Network {
    private record Route(int sender, int senderIncarnation, int receiver, int receiverIncarnation, int breaks) {}

    private record Packet(Fragment fragment, long dueTick) {}

    private final Scheduler scheduler;
    private final Plan plan;
    private final FragmentPool pool;
    private final Map<Route, ArrayDeque<Packet>> queues = new HashMap<>();
    private final Set<ArrayDeque<Packet>> broken = Collections.newSetFromMap(new IdentityHashMap<>());

    /** A packet that a {@link Lane} has shown has arrived, though it is still in its queue, and cannot be lost. */
    private final Set<Packet> seen = Collections.newSetFromMap(new IdentityHashMap<>());

    Network(Scheduler scheduler, Plan plan) {
        this.scheduler = scheduler;
        this.plan = plan;
        this.pool = new FragmentPool(plan.fragments());
    }

    /** One process's transport to all the others. */
    final class Port implements Btl {
        private final Fiber fiber;
        private final int self;
        private final int incarnation;
        private final List<ArrayDeque<Packet>> in = new ArrayList<>(Collections.nCopies(plan.ranks(), null));
        private final List<ArrayDeque<Packet>> out = new ArrayList<>(in);

        private final Route[] routes = new Route[plan.ranks()];
        private final BitSet used = new BitSet();
        private final IntUnaryOperator breaks;

        Port(Fiber fiber, int self, int incarnation, IntUnaryOperator breaks) {
            this.breaks = breaks;
            this.fiber = fiber;
            this.self = self;
            this.incarnation = incarnation;
            for (int peer = 0; peer < plan.ranks(); peer++) {
                connect(peer, 0, 0);
            }
        }

        @Override
        public boolean reaches(int peer) {
            return peer != self;
        }

        @Override
        public boolean send(int peer, Fragment fragment) {
            fiber.step(Step.SEND);
            if (out.get(peer).size() >= plan.queueFragments()) {
                return false;
            }
            used.set(peer);
            if (broken.contains(out.get(peer))) {
                return true;
            }
            out.get(peer).add(new Packet(pool.copyOf(fragment), scheduler.ticks() + scheduler.delay()));
            scheduler.changed();
            return true;
        }

        @Override
        public int poll(Receiver receiver) {
            fiber.step(Step.POLL);
            int fragments = 0;
            for (int peer = 0; peer < in.size(); peer++) {
                Packet first = in.get(peer).peek();
                if (first != null && first.dueTick() > scheduler.ticks()) {
                    fiber.wakeAt(first.dueTick());
                } else if (first != null) {
                    used.set(peer);
                    seen.remove(in.get(peer).remove());
                    scheduler.changed();
                    receiver.onFragment(peer, first.fragment());
                    pool.release(first.fragment());
                    fragments++;
                }
            }
            return fragments;
        }

        @Override
        public Lane lane(int peer) {
            return new Lane() {
                @Override
                public boolean isOpen() {
                    return true;
                }

                @Override
                public boolean hasNext() {
                    fiber.step(Step.POLL);
                    Packet first = in.get(peer).peek();
                    boolean due = first != null && first.dueTick() <= scheduler.ticks();
                    if (due) {
                        seen.add(first);
                    }
                    return due;
                }

                @Override
                public long word(int index) {
                    Fragment next = in.get(peer).element().fragment();
                    return new long[] {next.word0, next.word1, next.word2, next.word3, next.word4}[index];
                }

                @Override
                public void take(Region into) {
                    seen.remove(in.get(peer).element());
                    Fragment next = in.get(peer).remove().fragment();
                    scheduler.changed();
                    next.copyTo(into, 0, next.length());
                    pool.release(next);
                }
            };
        }

        @Override
        public void reset(int peer, int peerIncarnation) {
            int times = breaks.applyAsInt(peer);
            fiber.step(Step.RESET);
            connect(peer, peerIncarnation, times);
        }

        @Override
        public void close() {
            fiber.step(Step.RESET);
        }

        /** The process has been killed: the last of what it has sent may never arrive. */
        void cut(SplittableRandom dice) {
            out.forEach(queue -> loseSome(queue, dice));
        }

        /** The connection with a peer breaks, and takes in silence whatever is sent on it. */
        Report.Broken sever(int peer, SplittableRandom dice) {
            for (ArrayDeque<Packet> queue : List.of(in.get(peer), out.get(peer))) {
                loseSome(queue, dice);
                broken.add(queue);
            }
            return new Report.Broken(peer, routes[peer].receiverIncarnation(), routes[peer].breaks(), "it is cut");
        }

        /** How many peers it has exchanged a fragment with. */
        int connections() {
            return used.cardinality();
        }

        private void connect(int peer, int peerIncarnation, int times) {
            routes[peer] = new Route(self, incarnation, peer, peerIncarnation, times);
            in.set(peer, queue(new Route(peer, peerIncarnation, self, incarnation, times)));
            out.set(peer, queue(routes[peer]));
        }
    }

    private void loseSome(ArrayDeque<Packet> queue, SplittableRandom dice) {
        while (!queue.isEmpty() && dice.nextBoolean() && !seen.contains(queue.getLast())) {
            queue.removeLast();
        }
    }

    private ArrayDeque<Packet> queue(Route route) {
        return queues.computeIfAbsent(route, key -> new ArrayDeque<>());
    }
}
