package vmpi.vprotocol.replay;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import vmpi.memory.Region;
import vmpi.pml.Checkpointer;
import vmpi.pml.Envelope;
import vmpi.pml.Header;
import vmpi.pml.Host;
import vmpi.pml.HostState;
import vmpi.pml.Interposer;
import vmpi.pml.Operation;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.DamagedLogException;

/** The least that the engine needs of a protocol. It keeps messages in lists, which outlive a kill, and makes no choices. */
final class ListPolicy implements LoggingPolicy {
    private record Logged(int source, Header header, int value) {}

    private final List<Logged> messages = new ArrayList<>();
    private boolean damaged;

    /** From now on every use of the lists fails. */
    void damage() {
        damaged = true;
    }

    int loggedMessages() {
        return messages.size();
    }

    @Override
    public String likelyCausesOfDivergence() {
        return "the test";
    }

    @Override
    public boolean logsWildcards() {
        return true;
    }

    @Override
    public MessageLogs openMessages(Interposer.Below below, RankLog log, Divergence divergence) {
        return new MessageLogs(new Sent(log.rank(), divergence), new Received(log.rank(), below.host()));
    }

    @Override
    public LoggedPml newPml(Execution execution) {
        return new LoggedPml(execution) {
            @Override
            protected void cancelReceive(Operation receive) {
                throw new UnsupportedOperationException();
            }

            @Override
            protected boolean chooseInCancel(long arguments, int step, BooleanSupplier live) {
                throw new UnsupportedOperationException();
            }

            @Override
            protected void probeAnySource(int tag, long context, Envelope outcome) {
                execution.cannotReplay("probes any source", "Do not.");
            }
        };
    }

    private List<Logged> from(int source) {
        if (damaged) {
            throw new DamagedLogException("the list is torn");
        }
        return messages.stream().filter(message -> message.source() == source).toList();
    }

    private final class Sent implements SentMessages {
        private final int self;
        private final Divergence divergence;
        private int position;

        Sent(int self, Divergence divergence) {
            this.self = self;
            this.divergence = divergence;
        }

        @Override
        public void append(Header message, Region payload) {
            position = from(self).size() + 1;
            messages.add(new Logged(self, new Header().set(message), valueOf(payload)));
        }

        @Override
        public void check(Header message, Region payload) {
            if (from(self).get(position++).value() != valueOf(payload)) {
                throw divergence.found("it sends another number");
            }
        }

        @Override
        public long end() {
            return from(self).size();
        }

        @Override
        public String describeNext() {
            return "the number " + from(self).get(position).value();
        }

        @Override
        public long position() {
            return position;
        }

        @Override
        public int digest() {
            return 0;
        }

        @Override
        public void jumpTo(long position, int digest) {
            this.position = (int) position;
        }

        @Override
        public void makeRoomFor(long length) {}

        @Override
        public void makeDurable() {}

        @Override
        public void trim() {}

        @Override
        public boolean useIdleTime() {
            return false;
        }

        private static int valueOf(Region payload) {
            int[] value = new int[1];
            payload.copyTo(0, Region.of(value), 0, Integer.BYTES);
            return value[0];
        }
    }

    private final class Received implements ReceivedMessages {
        private final int self;
        private final Host host;

        Received(int self, Host host) {
            this.self = self;
            this.host = host;
        }

        @Override
        public boolean canReplayNext(int peer) {
            return host.arrived(peer) < channel(peer).size();
        }

        @Override
        public void deliverNext(int peer) {
            Header next =
                    new Header().set(channel(peer).get((int) host.arrived(peer)).header());
            next.peer = peer;
            host.deliver(next);
        }

        @Override
        public void fetch(Header message, Region into) {
            int value = channel(message.peer).get((int) message.number).value();
            Region.of(new int[] {value}).copyTo(0, into, 0, Integer.BYTES);
        }

        @Override
        public void copy(Header message, Checkpointer.Sink out) {
            out.write(Region.of(
                    new int[] {channel(message.peer).get((int) message.number).value()}));
        }

        @Override
        public boolean applyRestarts() {
            return false;
        }

        @Override
        public void onRecovered() {}

        /** It finds nothing, but does look. */
        @Override
        public boolean poll() {
            channel(self);
            return false;
        }

        @Override
        public int watchedPeers() {
            return 0;
        }

        @Override
        public boolean wasWithdrawn(int peer, long number) {
            return false;
        }

        @Override
        public long releaseWanted(int peer) {
            return 0;
        }

        @Override
        public void copySetUp(HostState afterSetUp) {}

        @Override
        public void useSetUpCopy(boolean use) {}

        private List<Logged> channel(int peer) {
            return from(peer).stream()
                    .filter(message -> message.header().peer == self)
                    .toList();
        }
    }
}
