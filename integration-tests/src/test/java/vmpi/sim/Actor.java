package vmpi.sim;

import static vmpi.sim.Player.BYTE;

import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import vmpi.checkpoint.Checkpoints;
import vmpi.checkpoint.ProtectedData;
import vmpi.comm.Mode;
import vmpi.comm.World;
import vmpi.request.Outcome;
import vmpi.request.Transfer;

/** One process of a rank in a {@link Story}. Its messages are short texts. */
final class Actor {
    private static final int LONGEST = 1_000;

    final List<String> seen = new ArrayList<>();

    /** Which direction it is following; all that its checkpoints hold. */
    final int[] line = new int[1];

    private final Node node;
    private final World world;
    private final Checkpoints checkpoints;
    private final Deque<Transfer> requests = new ArrayDeque<>();
    private final Deque<byte[]> buffers = new ArrayDeque<>();

    private record Saved(int line, Deque<Transfer> requests, Deque<byte[]> buffers) {}

    Actor(Node node) {
        this.node = node;
        if (node.startsFromImage()) {
            Saved saved = (Saved) node.images().resume();
            line[0] = saved.line + 1;
            requests.addAll(saved.requests);
            buffers.addAll(saved.buffers);
        }
        this.world = node.startsFromImage() ? node.world() : node.init();
        ProtectedData data = new ProtectedData();
        data.protect("line", line);
        this.checkpoints = new Checkpoints(world, data);
    }

    Node node() {
        return node;
    }

    World world() {
        return world;
    }

    Checkpoints checkpoints() {
        return checkpoints;
    }

    void send(int to, String text, Mode mode) {
        send(to, 0, text, mode);
    }

    void send(int to, int tag, String text, Mode mode) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        world.everyone().messages().send(bytes, bytes.length, BYTE, to, tag, mode);
    }

    void broadcast(int root, String text) {
        byte[] bytes = node.rank() == root ? text.getBytes(StandardCharsets.UTF_8) : new byte[text.length()];
        world.everyone()
                .collectives()
                .blocking()
                .bcast(bytes, bytes.length, BYTE, root)
                .run();
        seen.add(new String(bytes, StandardCharsets.UTF_8));
    }

    Actor post(int from) {
        return post(from, 0);
    }

    Actor post(int from, int tag) {
        byte[] buffer = new byte[LONGEST];
        buffers.add(buffer);
        requests.add(world.everyone().messages().iRecv(buffer, LONGEST, BYTE, from, tag));
        return this;
    }

    /** Starts a request that brings no text. */
    void start(Transfer request) {
        buffers.add(new byte[0]);
        requests.add(request);
    }

    /** Waits for the oldest request. */
    void await() {
        Transfer request = requests.remove();
        world.transfers().waitFor(request);
        Outcome outcome = request.outcome();
        String text = new String(buffers.remove(), 0, (int) outcome.bytes(), StandardCharsets.UTF_8);
        seen.add(outcome.isCancelled() ? "cancelled" : text);
    }

    void free() {
        requests.remove().free();
        buffers.remove();
    }

    void cancel() {
        requests.element().cancel();
    }

    void iProbe(int from) {
        seen.add(world.everyone().messages().iProbe(from, 0) == null ? "miss" : "hit");
    }

    /** A restore goes on from this direction. */
    void save(boolean always) {
        checkpoints.save(always);
    }

    void savePoint() {
        savePoint(() -> {});
    }

    /** {@code onSave} runs as an image is begun. */
    void savePoint(Runnable onSave) {
        node.images().savePoint(new Saved(line[0], requests, buffers), onSave);
    }
}
