package vmpi.btl.shm;

import java.util.Optional;
import java.util.Set;
import vmpi.btl.Btl;
import vmpi.btl.BtlComponent;

/** Provides the transport through shared memory. */
public final class ShmComponent implements BtlComponent {
    @Override
    public String name() {
        return "shm";
    }

    @Override
    public int priority() {
        return 50;
    }

    @Override
    public boolean isAlso(String name) {
        return Set.of("sm", "vader").contains(name);
    }

    @Override
    public Optional<Btl> open(Context context) {
        return context.sharedMemory().map(folder -> new ShmBtl(folder, context));
    }
}
