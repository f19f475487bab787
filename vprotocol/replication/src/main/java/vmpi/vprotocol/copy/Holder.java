package vmpi.vprotocol.copy;

import vmpi.name.Directory;
import vmpi.vprotocol.log.Copies;
import vmpi.vprotocol.log.RankLog;

/** The {@link Copies} of a rank that has no keeper, since its host is never replaced. It still holds what rides with others' messages. */
public final class Holder implements Copies {
    private final Riding riding;

    public Holder(RankLog log, Directory directory) {
        this.riding = new Riding(log, directory.worldSize());
    }

    @Override
    public void hold(int peer, long run, int offset, byte[] bytes, int length) {
        riding.hold(peer, run, offset, bytes, length);
    }
}
