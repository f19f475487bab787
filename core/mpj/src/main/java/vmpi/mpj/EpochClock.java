package vmpi.mpj;

import java.nio.ByteBuffer;
import java.util.function.DoubleSupplier;
import vmpi.comm.World;

/** Seconds since the epoch, as the rank's own clock after one logged reading of the date, so that a replay repeats them. */
public final class EpochClock implements DoubleSupplier {
    private static final double MS_PER_SECOND = 1e3;

    private final World world;
    private final double origin;

    public EpochClock(World world) {
        byte[] date = world.engine()
                .pml()
                .once(() ->
                        ByteBuffer.allocate(Double.BYTES).putDouble(unlogged()).array());
        this.world = world;
        this.origin = ByteBuffer.wrap(date).getDouble() - world.time();
    }

    public static double unlogged() {
        return System.currentTimeMillis() / MS_PER_SECOND;
    }

    @Override
    public double getAsDouble() {
        return origin + world.time();
    }
}
