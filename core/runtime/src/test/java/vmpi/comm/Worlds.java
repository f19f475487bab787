package vmpi.comm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import vmpi.error.ErrorClass;
import vmpi.error.MpiError;
import vmpi.handle.ErrorHandler;
import vmpi.mca.Settings;
import vmpi.rank.LocalJob;
import vmpi.request.Transfer;

/** Runs a program on the {@link World} of each rank of a {@link LocalJob}, with errors that return. */
public final class Worlds {
    /** One rank's program. */
    public interface Program {
        void run(Communicator world) throws Exception;
    }

    private Worlds() {}

    public static void run(int size, Program program) {
        run(size, Settings.DEFAULTS, program);
    }

    public static void run(int size, Settings settings, Program program) {
        LocalJob.run(size, settings, rank -> {
            World world = new World(rank);
            world.handler().setPolicy(ErrorHandler.Policy.RETURN);
            program.run(world.everyone());
            world.finish();
        });
    }

    public static void await(Communicator comm, Transfer transfer) {
        comm.world().transfers().waitFor(transfer);
    }

    public static void assertFails(ErrorClass expected, String text, Runnable call) {
        assertThatThrownBy(call::run)
                .isInstanceOfSatisfying(
                        MpiError.class, error -> assertThat(error.errorClass()).isEqualTo(expected))
                .hasMessageContaining(text);
    }
}
