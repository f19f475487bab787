package vmpi.sim;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import org.agrona.collections.LongArrayList;

/** All that one rank has done and seen, across its processes. Each of them must repeat what is there. */
final class History {
    private final int rank;
    private final List<Entry> entries = new ArrayList<>();
    private final LongArrayList ticks = new LongArrayList();

    /** The entries before this one are binding. The others were made before a loss that no log survives. */
    private int binding;

    private boolean endsAtJump;

    History(int rank) {
        this.rank = rank;
    }

    List<Entry> entries() {
        return entries;
    }

    /** When an entry was first made. */
    long tick(int index) {
        return ticks.getLong(index);
    }

    /** The whole job starts again. */
    void rewind(boolean toCheckpoint) {
        endsAtJump = toCheckpoint;
        if (!toCheckpoint) {
            truncate(0);
        }
    }

    /** The rank may go another way from any point on, once. */
    void forgive() {
        binding = 0;
    }

    Cursor cursor(LongSupplier clock) {
        return new Cursor(clock);
    }

    private void truncate(int size) {
        entries.subList(size, entries.size()).clear();
        ticks.subList(size, ticks.size()).clear();
        binding = Math.min(binding, size);
    }

    /** One process's place in the history. */
    final class Cursor {
        private final LongSupplier clock;
        private int index;
        private boolean astray;

        private Cursor(LongSupplier clock) {
            this.clock = clock;
        }

        int index() {
            return index;
        }

        /** How many entries this process has yet to repeat. */
        int ahead() {
            return binding - index;
        }

        /** The process has been made to diverge, so nothing that it does counts. */
        void goAstray() {
            astray = true;
        }

        boolean isAstray() {
            return astray;
        }

        /** Returns the entry's index. */
        int record(Entry entry) {
            if (astray) {
                return index;
            }
            if (index < entries.size() && !entries.get(index).equals(entry)) {
                giveUpRest("has " + entry);
            }
            if (index == entries.size()) {
                entries.add(entry);
                ticks.addLong(clock.getAsLong());
            }
            binding = Math.max(binding, index + 1);
            return index++;
        }

        void jumpTo(int saved) {
            if (!astray) {
                index = saved;
                binding = Math.max(binding, saved);
                truncate(endsAtJump ? saved : entries.size());
                endsAtJump = false;
            }
        }

        void end() {
            if (!astray && index < entries.size()) {
                giveUpRest("ends");
            }
        }

        private void giveUpRest(String instead) {
            if (index < binding) {
                throw new AssertionError("rank " + rank + " " + instead + " at entry " + index
                        + " of its history, where a predecessor had " + entries.get(index));
            }
            truncate(index);
        }
    }
}
