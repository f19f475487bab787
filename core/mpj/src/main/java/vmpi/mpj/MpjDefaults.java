package vmpi.mpj;

import vmpi.btl.FragmentSizes;
import vmpi.mca.Settings;
import vmpi.rank.DialectDefaults;

/** Programs for MPJ Express count on a send of up to 128 KiB not waiting for its receive. */
public final class MpjDefaults implements DialectDefaults {
    @Override
    public Settings settings() {
        return Settings.DEFAULTS.with(FragmentSizes.EAGER_LIMIT, "128k");
    }
}
