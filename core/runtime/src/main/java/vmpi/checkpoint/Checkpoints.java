package vmpi.checkpoint;

import java.util.Optional;
import vmpi.comm.World;
import vmpi.error.CallSite;
import vmpi.pml.Checkpointer;
import vmpi.pml.Gate;

/**
 * One rank's checkpoint calls. Every effect that the program could notice happens in every call, even if the save is
 * skipped because it is not due or is being replayed. So whether a save is made never changes the rank's execution.
 */
public final class Checkpoints {
    private final World world;
    private final ProtectedData data;
    private final Checkpointer checkpointer;
    private final Gate gate;
    private boolean setUpOver;

    public Checkpoints(World world, ProtectedData data) {
        this.world = world;
        this.data = data;
        this.checkpointer = world.rank().checkpointer();
        this.gate = world.rank().gate();
    }

    public boolean restore() {
        gate.enter();
        try {
            require(!setUpOver, "restore", "it has been called before");
            requireNoObstacle("restore");
            setUpOver = true;
            data.close();
            world.endSetUp();
            return checkpointer.restore(this::read);
        } finally {
            gate.exit();
        }
    }

    public void save(boolean always) {
        gate.enter();
        try {
            String call = always ? "save" : "saveIfDue";
            require(setUpOver, call, "Checkpoint.restore() has not been called, to end the set-up");
            requireNoObstacle(call);
            byte[] communicators = world.snapshot();
            checkpointer.save(always, out -> {
                data.write(out);
                out.writeBytes(communicators);
            });
        } finally {
            gate.exit();
        }
    }

    private void read(Checkpointer.Source in) {
        try {
            data.read(in);
            world.restore(in.readBytes());
        } catch (IllegalArgumentException e) {
            throw world.rank()
                    .supervisor()
                    .refuse("rank " + world.rank().directory().self() + " cannot restore its checkpoint ("
                            + CallSite.here() + "): " + e.getMessage()
                            + ".\nProtect the same data as the run that saved it.");
        }
    }

    private void requireNoObstacle(String call) {
        Optional<String> obstacle = world.obstacleToSave();
        if (obstacle.isPresent()) {
            require(false, call, obstacle.get() + ". Complete or free it first");
        }
    }

    private static void require(boolean holds, String call, String otherwise) {
        if (!holds) {
            throw new IllegalStateException("Checkpoint." + call + "() is refused: " + otherwise + ".");
        }
    }
}
