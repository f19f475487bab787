package vmpi.comm;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import vmpi.control.Registry;
import vmpi.error.ErrorClass;
import vmpi.handle.Arguments;
import vmpi.memory.Region;
import vmpi.name.Directory;
import vmpi.pml.Envelope;
import vmpi.pml.Pml;
import vmpi.pml.SendMode;

/**
 * Ports, and the names under which they are published. A port's name gives its owner and a number that yields two tags;
 * the name service only knows whether it is open. The two roots meet by ordinary messages, which a protocol replays.
 */
public final class Ports {
    /** The context of {@code COMM_SELF}'s collectives. They send nothing, and every process has it. */
    private static final long CONTEXT = World.SELF_CONTEXT + 1;

    private static final String OPEN = "open";
    private static final String NONE = "";
    private static final Pattern NAME = Pattern.compile("vmpi-port:(\\d{1,4}):(\\d{1,9})");

    private record Port(int owner, int number) {
        int requestTag() {
            return 2 * number;
        }

        int replyTag() {
            return 2 * number + 1;
        }
    }

    private final World world;

    public Ports(World world) {
        this.world = world;
    }

    public String open() {
        String name = "vmpi-port:" + self() + ":" + world.newContext() / 2 / Directory.MAX_PEERS;
        exchange(ErrorClass.PORT, name, NONE, OPEN);
        return name;
    }

    public void close(@Nullable String name) {
        own(name);
        exchange(ErrorClass.PORT, name, OPEN, NONE);
    }

    /** Collective. The root must have opened the port. */
    public Communicator accept(Communicator local, @Nullable String name, int root) {
        return GroupJoins.join(local, root, () -> {
            int tag = own(name).requestTag();
            Envelope from = new Envelope();
            GroupJoins.Partners client = receive(Pml.ANY_SOURCE, tag, from);
            send(new GroupJoins.Partners(client.context(), local.peerGroup().peers()), from.peer(), tag + 1);
            return client;
        });
    }

    /** Collective. It waits until the port's owner accepts. */
    public Communicator connect(Communicator local, @Nullable String name, int root) {
        return GroupJoins.join(local, root, () -> {
            Port port = find(name);
            if (local.peerGroup().contains(port.owner)) {
                throw ErrorClass.PORT.error("the port " + name + " belongs to a member of the group that connects");
            }
            send(new GroupJoins.Partners(world.newContext(), local.peerGroup().peers()), port.owner, port.requestTag());
            return receive(port.owner, port.replyTag(), new Envelope());
        });
    }

    public void publish(@Nullable String service, @Nullable String port) {
        if (port == null || port.isEmpty()) {
            throw ErrorClass.PORT.error("the port's name is null or empty");
        }
        String before = exchange(ErrorClass.SERVICE, service, NONE, port);
        if (!before.isEmpty() && !before.equals(port)) {
            throw ErrorClass.SERVICE.error("the service \"" + service + "\" is published already, as " + before);
        }
    }

    /**
     * The check and the removal are logged separately. Otherwise a removal that is repeated after a kill would report a
     * missing name.
     */
    public void unpublish(@Nullable String service, @Nullable String port) {
        String published = exchange(ErrorClass.SERVICE, service, NONE, NONE);
        if (published.isEmpty() || !published.equals(port)) {
            throw ErrorClass.SERVICE.error("the service \"" + service + "\" is not published as " + port);
        }
        exchange(ErrorClass.SERVICE, service, published, NONE);
    }

    public String lookUp(@Nullable String service) {
        String port = exchange(ErrorClass.SERVICE, service, NONE, NONE);
        if (port.isEmpty()) {
            throw ErrorClass.NAME.error("no process of this mpirun has published the service \"" + service + "\"");
        }
        return port;
    }

    private Port own(@Nullable String name) {
        Port port = find(name);
        if (port.owner != self()) {
            throw ErrorClass.PORT.error("the port " + name + " was opened by another process");
        }
        return port;
    }

    private Port find(@Nullable String name) {
        Matcher parts = NAME.matcher(String.valueOf(name));
        if (!parts.matches() || exchange(ErrorClass.PORT, name, NONE, NONE).isEmpty()) {
            throw ErrorClass.PORT.error("no process of this mpirun has the port " + name + " open");
        }
        return new Port(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)));
    }

    /** Ports and services have separate keys, by the class of their errors. */
    private String exchange(ErrorClass kind, @Nullable String name, String expected, String replacement) {
        Registry registry = GroupJoins.registry(world, kind);
        String key = kind + " " + Arguments.present(name, "the name");
        byte[] previous = world.engine()
                .pml()
                .once(() -> registry.exchange(key, expected, replacement).getBytes(StandardCharsets.UTF_8));
        return new String(previous, StandardCharsets.UTF_8);
    }

    private void send(GroupJoins.Partners offer, int peer, int tag) {
        world.engine().send(Region.of(offer.encode()), peer, tag, CONTEXT, SendMode.STANDARD);
    }

    private GroupJoins.Partners receive(int peer, int tag, Envelope from) {
        byte[] room = new byte[Long.BYTES + Directory.MAX_PEERS * Integer.BYTES];
        world.engine().recv(Region.of(room), peer, tag, CONTEXT, from);
        return GroupJoins.Partners.decode(ByteBuffer.wrap(room, 0, (int) from.length()));
    }

    private int self() {
        return world.rank().directory().self();
    }
}
