package vmpi.sim;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import vmpi.sim.FileCall.Verb;

/**
 * What one rank of a {@link RandomProgram} does with files, as its {@link Mind} picks. It has a folder of its own, and
 * uses the shared one only in its turn.
 */
final class Clerk {
    private static final String SHARED = "shared";
    private static final String JOURNAL = SHARED + "/journal";
    private static final String SMALL_INPUT = "settings";
    private static final int NAMES = 3;
    private static final List<Verb> ON_A_NAME = List.of(
            Verb.CREATE,
            Verb.CREATE,
            Verb.APPEND,
            Verb.APPEND,
            Verb.REPLACE,
            Verb.OVERWRITE,
            Verb.RESIZE,
            Verb.RENAME,
            Verb.RENAME,
            Verb.DELETE,
            Verb.LIST,
            Verb.STAT,
            Verb.READ);

    /** How often it has renamed its log, which is all that a checkpoint needs. */
    final long[] renames = new long[1];

    private final SimFiles files;
    private final Mind mind;
    private final int rank;
    private final int ranks;
    private final boolean hasBigInput;
    private final String own;
    private boolean hasDiary;

    /** Opens the files of the set-up. */
    Clerk(Node node, Mind mind, int ranks, boolean hasBigInput) {
        this.files = node.files();
        this.mind = mind;
        this.rank = node.rank();
        this.ranks = ranks;
        this.hasBigInput = hasBigInput;
        this.own = folderOf(rank);
        make(FileCall.of(Verb.MAKE_FOLDER, own));
        make(FileCall.of(mind.choose(2) == 0 ? Verb.OPEN_EMPTIED : Verb.OPEN_TO_APPEND, log(0)));
        make(FileCall.of(Verb.OPEN_TO_UPDATE, table()));
        make(FileCall.of(Verb.OPEN_TO_APPEND, JOURNAL));
    }

    /** Makes the files that are older than the job. Some end just short of a page, so that a short write spans two. */
    static void provide(Volume volume, int ranks, boolean hasBigInput, SplittableRandom dice) {
        List<String> names = new ArrayList<>(List.of(SMALL_INPUT, SHARED + "/0"));
        for (int rank = 0; rank < ranks; rank++) {
            names.add(diaryOf(rank));
            Stream.of(JOURNAL, folderOf(rank) + "/0", folderOf(rank) + "/log-0", folderOf(rank) + "/table")
                    .filter(name -> dice.nextInt(3) == 0)
                    .forEach(names::add);
        }
        for (String name : names.stream().distinct().toList()) {
            byte[] bytes =
                    new byte[dice.nextInt(3) == 0 ? SimChannel.PAGE_BYTES - dice.nextInt(40) : dice.nextInt(150)];
            dice.nextBytes(bytes);
            volume.provide(name, bytes);
        }
        if (hasBigInput) {
            volume.provide(Volume.BIG_INPUT, Volume.BIG_BYTES);
        }
    }

    /** Comes after the restore. */
    void openDiary() {
        files.makeUnseen(FileCall.of(Verb.OPEN_TO_APPEND, diaryOf(rank)));
        hasDiary = true;
    }

    /** Does something that no other rank can see. */
    void work() {
        switch (mind.choose(12)) {
            case 0, 1 -> make(FileCall.of(Verb.PRINT, log(0), 0, data()));
            case 2, 3 -> make(FileCall.of(Verb.PRINT, hasDiary ? diaryOf(rank) : log(0), 0, data()));
            case 4 -> make(FileCall.of(mind.choose(3) == 0 ? Verb.READ_AT : Verb.WRITE_AT, table(), offset(), data()));
            case 5 -> rollOrReadInput();
            default -> useSomeName(own, own);
        }
    }

    /** No other rank uses the shared folder meanwhile. Files go into it and out of it too. */
    void takeTurn() {
        for (int left = 1 + mind.choose(4); left > 0; left--) {
            switch (mind.choose(7)) {
                case 0, 1 -> make(FileCall.of(Verb.WRITE, JOURNAL, 0, data()));
                case 2 -> make(FileCall.rename(nameIn(own), nameIn(SHARED)));
                default -> useSomeName(SHARED, mind.choose(3) == 0 ? own : SHARED);
            }
        }
    }

    private void rollOrReadInput() {
        if (mind.choose(2) == 0) {
            make(FileCall.of(Verb.WRITE, log(0), 0, data()));
            make(FileCall.rename(log(renames[0]), log(++renames[0])));
        } else if (hasBigInput) {
            make(FileCall.of(Verb.READ_PART, Volume.BIG_INPUT, mind.choose(3) * (1 << 19), new byte[0]));
        } else {
            make(FileCall.of(Verb.READ_PART, SMALL_INPUT, mind.choose(50), new byte[0]));
        }
    }

    private void useSomeName(String folder, String targetFolder) {
        Verb verb = ON_A_NAME.get(mind.choose(ON_A_NAME.size()));
        make(
                switch (verb) {
                    case RENAME -> FileCall.rename(nameIn(folder), nameIn(targetFolder));
                    case LIST -> FileCall.of(verb, folder);
                    default -> FileCall.of(verb, nameIn(folder), offset(), data());
                });
    }

    private void make(FileCall call) {
        mind.absorb(files.make((long) mind.round() * ranks + rank, call));
    }

    private int offset() {
        return mind.choose(10) == 0 ? SimChannel.PAGE_BYTES - mind.choose(30) : mind.choose(100);
    }

    private byte[] data() {
        return mind.fill(new byte[1 + mind.choose(mind.choose(30) == 0 ? 2 * SimChannel.PAGE_BYTES : 60)]);
    }

    private String nameIn(String folder) {
        return folder + "/" + mind.choose(NAMES);
    }

    private String log(long number) {
        return own + "/log-" + number;
    }

    private String table() {
        return own + "/table";
    }

    private static String folderOf(int rank) {
        return "rank-" + rank;
    }

    private static String diaryOf(int rank) {
        return "diary-" + rank;
    }
}
