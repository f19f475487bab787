package vmpi.vprotocol.undo;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;

/** Has the ranks of a job change the same few paths in every way, in an order that a seed decides. */
final class RandomChanges {
    private final TestJob job;
    private final int ranks;
    private final Random random;

    RandomChanges(TestJob job, int ranks, Random random) {
        this.job = job;
        this.ranks = ranks;
        this.random = random;
    }

    /** Files that were there before the job. */
    void makeInputs() throws IOException {
        Files.createDirectory(job.file("d"));
        for (String name : List.of("a", "b", "d/a", "d/c")) {
            Files.write(job.file(name), bytes(random.nextInt(6) == 0 ? (int) KeptFiles.SMALLEST + 5 : 20_000));
        }
    }

    void make(int count) {
        for (int i = 0; i < count; i++) {
            int rank = random.nextInt(ranks);
            try {
                change(job.rank(rank), anyPath());
            } catch (IOException impossible) {
                // The undo log has been told of it all the same.
            }
            if (random.nextInt(40) == 0) {
                dieBeforeChange(rank);
            }
        }
    }

    private void change(TestRank rank, Path path) throws IOException {
        switch (random.nextInt(12)) {
            case 0, 1 -> rank.append(path, bytes(random.nextInt(100)));
            case 2, 3 -> rank.write(path, random.nextInt(25_000), bytes(random.nextInt(6000)));
            case 4 ->
                rank.rewrite(path, bytes(random.nextInt(20) == 0 ? (int) KeptFiles.SMALLEST : random.nextInt(9000)));
            case 5 -> rank.cut(path, random.nextInt(20_000));
            case 6 -> rank.delete(path);
            case 7, 8 -> rename(rank, path, anyPath());
            case 9 -> rank.makeFolder(path);
            case 10 -> rank.setPermissions(path, random.nextBoolean() ? "rwx------" : "rwxr-x---");
            default -> rank.makeLink(job.file("link" + random.nextInt(2)), job.work.relativize(path));
        }
    }

    /** The system's rename never puts a file in a folder's place, nor the reverse. */
    private static void rename(TestRank rank, Path from, Path to) throws IOException {
        if (!Files.exists(to, NOFOLLOW_LINKS)
                || Files.isDirectory(to, NOFOLLOW_LINKS) == Files.isDirectory(from, NOFOLLOW_LINKS)) {
            rank.rename(from, to);
        }
    }

    private void dieBeforeChange(int rank) {
        UndoLog undo = job.rank(rank).undo;
        switch (random.nextInt(3)) {
            case 0 -> undo.beforeDelete(anyPath());
            case 1 -> undo.beforeRename(anyPath(), anyPath());
            default -> undo.beforeTruncatingOpen(anyPath());
        }
        job.kill(rank);
    }

    private Path anyPath() {
        List<String> names = List.of("a", "b", "c", "d", "e", "d/a", "d/c", "e/a", "e/c", "d/c/a", "link0");
        return job.file(names.get(random.nextInt(names.size())));
    }

    private byte[] bytes(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }
}
