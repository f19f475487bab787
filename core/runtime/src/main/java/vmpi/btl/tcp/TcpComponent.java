package vmpi.btl.tcp;

import java.util.List;
import java.util.Optional;
import vmpi.btl.Btl;
import vmpi.btl.BtlComponent;
import vmpi.mca.Setting;
import vmpi.net.Interfaces;
import vmpi.net.Network;

/** Provides the transport over TCP. */
public final class TcpComponent implements BtlComponent {
    @Override
    public String name() {
        return "tcp";
    }

    @Override
    public int priority() {
        return 10;
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(Interfaces.INCLUDE, Interfaces.EXCLUDE, Network.TIMEOUT, Network.ENCRYPT);
    }

    @Override
    public boolean crossesHosts() {
        return true;
    }

    @Override
    public Optional<Btl> open(Context context) {
        return context.network().map(network -> new TcpBtl(context, network));
    }
}
