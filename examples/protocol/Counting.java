import vmpi.memory.Region;
import vmpi.pml.ForwardingPml;
import vmpi.pml.Interposer;
import vmpi.pml.Pml;
import vmpi.pml.SendMode;
import vmpi.vprotocol.ProtocolComponent;

/** A protocol that counts the bytes of each rank's blocking sends. */
public final class Counting implements ProtocolComponent {
    @Override
    public String name() {
        return "counting";
    }

    @Override
    public Pml open(Interposer.Below below) {
        return new ForwardingPml(below.host()) {
            private long bytes;

            @Override
            public void send(Region data, int peer, int tag, long context, SendMode mode) {
                bytes += data.length();
                super.send(data, peer, tag, context, mode);
            }

            @Override
            public void enable(boolean enabled) {
                if (!enabled) {
                    below.supervisor().warn("rank " + below.directory().self() + " has sent " + bytes + " bytes.");
                }
                super.enable(enabled);
            }
        };
    }
}
