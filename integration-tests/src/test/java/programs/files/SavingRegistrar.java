package programs.files;

import mpi.MPIException;
import vmpi.Checkpoint;

/** A {@link Registrar} that makes its own checkpoints, and so gets no images. */
public final class SavingRegistrar implements Registrar.Saver {
    public static void main(String[] args) throws Exception {
        Registrar.run(args, new SavingRegistrar());
    }

    @Override
    public void restore(long[] step) throws MPIException {
        Checkpoint.protect("step", step);
        Checkpoint.restore();
    }

    @Override
    public void afterStep(long step) throws MPIException {
        if (step % 50 == 0) {
            Checkpoint.save();
        }
    }
}
