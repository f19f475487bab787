package vmpi.btl.self;

import java.util.Optional;
import vmpi.btl.Btl;
import vmpi.btl.BtlComponent;

/** Provides the transport from a rank to itself. */
public final class SelfComponent implements BtlComponent {
    @Override
    public String name() {
        return "self";
    }

    @Override
    public int priority() {
        return 100;
    }

    @Override
    public Optional<Btl> open(Context context) {
        return Optional.of(new SelfBtl(context.self(), context.pool()));
    }
}
