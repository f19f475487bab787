package vmpi.btl.self;

import java.util.ArrayDeque;
import vmpi.btl.Btl;
import vmpi.btl.Fragment;
import vmpi.btl.FragmentPool;

/** A queue of copies. They arrive in a later poll, like any other fragment, so that the PML is never re-entered. */
public final class SelfBtl implements Btl {
    private final int self;
    private final FragmentPool pool;
    private final ArrayDeque<Fragment> queue = new ArrayDeque<>();

    public SelfBtl(int self, FragmentPool pool) {
        this.self = self;
        this.pool = pool;
    }

    @Override
    public boolean reaches(int peer) {
        return peer == self;
    }

    @Override
    public boolean send(int peer, Fragment fragment) {
        if (fragment.isPipelined() && !queue.isEmpty()) {
            return false;
        }
        queue.add(pool.copyOf(fragment));
        return true;
    }

    @Override
    public int poll(Receiver receiver) {
        Fragment fragment = queue.poll();
        if (fragment == null) {
            return 0;
        }
        receiver.onFragment(self, fragment);
        pool.release(fragment);
        return 1;
    }

    @Override
    public void reset(int peer, int incarnation) {
        if (reaches(peer)) {
            queue.clear();
        }
    }

    @Override
    public void close() {
        queue.clear();
    }
}
