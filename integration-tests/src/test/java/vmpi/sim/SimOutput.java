package vmpi.sim;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import vmpi.output.Console;
import vmpi.output.MemoryOutputStore;
import vmpi.output.Outlet;
import vmpi.output.OutputFile;
import vmpi.output.OutputStore;

/**
 * The files and pipes that a job's standard output goes to, and the shelf with its record. They outlive {@code mpirun},
 * which may be killed at any write to them, and they may fill up.
 */
final class SimOutput {
    /** Ends {@code mpirun} where it is. */
    static final class Kill extends Error {
        private static final long serialVersionUID = 1;
    }

    private static final int MOST_FAULTS = 6;
    private static final int ODDS = 40;

    /** Cuts are rare, and take many steps. */
    private static final int ODDS_IN_A_CUT = 12;

    private final SplittableRandom dice;
    private final Tally tally;
    private final List<Medium> media = new ArrayList<>();
    private final List<String> remarks = new ArrayList<>();
    private final OutputStore shelf = new SimShelf();
    private final boolean shared;
    private final boolean prompts;
    private int faultsLeft;
    private boolean calm = true;
    private boolean cutting;
    private boolean full;
    private boolean exact = true;

    SimOutput(Plan plan, SplittableRandom dice, Tally tally) {
        this.dice = dice;
        this.tally = tally;
        this.shared = dice.nextBoolean();
        this.prompts = dice.nextInt(3) == 0;
        this.faultsLeft = plan.has(Trouble.RESUME) ? MOST_FAULTS : 0;
    }

    OutputStore shelf() {
        return shelf;
    }

    /** Whether a line comes in two parts, of which the first is shown as a prompt. */
    boolean splitsLine() {
        return prompts && dice.nextInt(3) == 0;
    }

    /** No fault strikes while it is calm. */
    void setCalm(boolean calm) {
        this.calm = calm;
    }

    /** The streams of the next {@code mpirun}. Mostly it appends to what the last one had, as others do meanwhile. */
    Console open() {
        full = false;
        if (media.isEmpty() || dice.nextInt(4) == 0) {
            media.add(new Medium(dice.nextInt(3) > 0));
        }
        Medium medium = current();
        exact &= medium.isFile;
        if (medium.isFile && (medium.bytes.length == 0 || medium.bytes[medium.bytes.length - 1] == '\n')) {
            remark("# text of another's, number " + remarks.size() + "\n");
        }
        Outlet errors = (bytes, offset, length) -> {
            if (shared && medium.isFile && !full) {
                remark(new String(bytes, offset, length, UTF_8));
            }
            return length;
        };
        Outlet pipe = (bytes, offset, length) -> medium.write(bytes, offset, length);
        return new Console(medium.isFile ? medium : pipe, errors, shared && medium.isFile);
    }

    /** All that the user has, from the first run on. */
    Screen screen() {
        StringBuilder text = new StringBuilder();
        media.forEach(medium -> text.append(new String(medium.bytes, UTF_8)));
        return new Screen(text.toString(), remarks, exact, prompts);
    }

    private void remark(String line) {
        remarks.add(line);
        current().append(line.getBytes(UTF_8));
    }

    private Medium current() {
        return media.get(media.size() - 1);
    }

    private boolean strikes() {
        if (calm || faultsLeft == 0 || dice.nextInt(cutting ? ODDS_IN_A_CUT : ODDS) > 0) {
            return false;
        }
        faultsLeft--;
        exact &= !cutting;
        tally.count(cutting ? "faults in a cut of the output" : "faults in a write of the output");
        return true;
    }

    /** Between a write to a pipe and its record, a kill would have those lines shown twice. */
    private void step() {
        if (current().isFile && strikes()) {
            throw new Kill();
        }
    }

    private final class SimShelf extends MemoryOutputStore {
        SimShelf() {
            super(Long.MAX_VALUE);
        }

        @Override
        public void write(String name, long position, byte[] bytes, int length) throws IOException {
            cutting |= name.contains("kept") || name.contains("cut");
            step();
            super.write(name, position, bytes, length);
        }

        @Override
        public void delete(String name) throws IOException {
            step();
            cutting &= !name.contains("kept");
            super.delete(name);
        }

        @Override
        public OutputFile reopen(String path) {
            return media.get(Integer.parseInt(path));
        }
    }

    /** A regular file that is opened for appending, or a pipe, which takes a write whole or not at all. */
    private final class Medium implements OutputFile {
        final boolean isFile;
        byte[] bytes = {};

        Medium(boolean isFile) {
            this.isFile = isFile;
        }

        void append(byte[] more) {
            bytes = Arrays.copyOf(bytes, bytes.length + more.length);
            System.arraycopy(more, 0, bytes, bytes.length - more.length, more.length);
        }

        @Override
        public int write(byte[] from, int offset, int length) throws IOException {
            if (full) {
                throw new IOException("No space left on device");
            }
            boolean fault = strikes();
            int count = !fault ? length : isFile ? dice.nextInt(length) : 0;
            append(Arrays.copyOfRange(from, offset, offset + count));
            if (fault && dice.nextBoolean()) {
                throw new Kill();
            }
            full = fault;
            return count > 0 ? count : write(from, offset, length);
        }

        @Override
        public String path() {
            return String.valueOf(media.indexOf(this));
        }

        @Override
        public long position() {
            return bytes.length;
        }

        @Override
        public long size() {
            return bytes.length;
        }

        @Override
        public int read(long position, byte[] into, int length) {
            int count = (int) Math.max(0, Math.min(length, bytes.length - position));
            System.arraycopy(bytes, (int) Math.min(position, bytes.length), into, 0, count);
            return count;
        }

        @Override
        public void truncate(long size) {
            step();
            tally.count(cutting ? "cuts of the output" : "torn lines removed");
            bytes = Arrays.copyOf(bytes, (int) size);
        }

        @Override
        public void force() {}

        @Override
        public void close() {}
    }
}
