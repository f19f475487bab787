package vmpi.vprotocol.replay;

import vmpi.name.Directory;
import vmpi.vprotocol.checkpoint.CheckpointStore;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.DiskFullException;

/**
 * The images of a round on one host go to disk while the ranks run on. Until all of them are there, a power cut needs the round
 * before, so nobody may give that up. Each rank therefore waits for its own image before it joins the next round. One that
 * saves outside a round cannot know that the others have, and forces their images itself.
 */
final class UnforcedImages {
    private final RankLog log;
    private final Directory directory;
    private boolean own;
    private boolean ofOthers;
    private boolean diskHasFailed;

    /** {@code inherited} says whether this process starts from an image. */
    UnforcedImages(RankLog log, Directory directory, boolean inherited) {
        this.log = log;
        this.directory = directory;
        this.own = inherited;
        this.ofOthers = inherited;
    }

    /** Like the next, it may throw {@link DiskFullException}. */
    void beforeRound() {
        if (own) {
            own = false;
            try {
                force(log.rank());
            } catch (DiskFullException e) {
                diskHasFailed = true;
                throw e;
            }
        }
    }

    void beforeSave(boolean inWholeRound) {
        beforeRound();
        for (int peer = 0; ofOthers && !inWholeRound && peer < directory.size(); peer++) {
            if (peer != log.rank() && directory.isLocal(peer)) {
                force(peer);
            }
        }
        ofOthers = inWholeRound;
    }

    /** Returns false if the disk has failed to take an image before, so that only a forced one can be trusted. */
    boolean addOwn() {
        own = !diskHasFailed;
        return own;
    }

    private void force(int rank) {
        new CheckpointStore(log.disk(), rank, log.limits()).forceAll();
    }
}
