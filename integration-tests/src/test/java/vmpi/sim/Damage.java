package vmpi.sim;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;

/** The ways in which a {@link Storage} loses what it was given. Each method says what it has done. */
final class Damage {
    /** The unit in which a mapping is written back: a sector. */
    private static final int PAGE_BYTES = 512;

    private final Storage storage;
    private final SplittableRandom dice;

    Damage(Storage storage, SplittableRandom dice) {
        this.storage = storage;
        this.dice = dice;
    }

    /** Flips a bit in something that the rank has stored, cuts it short or removes it. */
    String harm(int rank) {
        Storage.Folder folder = storage.folder(rank);
        if (!folder.archives().isEmpty() && dice.nextBoolean()) {
            String name = any(List.copyOf(folder.archives().keySet()));
            return "rank " + rank + "'s " + name + " archive "
                    + harm(folder.archives().get(name));
        }
        if (folder.items().isEmpty()) {
            return "nothing";
        }
        return harm(rank, any(List.copyOf(folder.items().keySet())), dice.nextInt(4));
    }

    String harmNewestCheckpoint(int rank) {
        return storage.folder(rank).items().keySet().stream()
                .filter(name -> name.startsWith("checkpoint-"))
                .max(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()))
                .map(name -> harm(rank, name, 1 + dice.nextInt(3)))
                .orElse("nothing");
    }

    /** The kernel writes some mappings to disk, unasked: whole, or only some of their sectors. */
    void writeBack() {
        for (Storage.Folder folder : storage.folders()) {
            for (Storage.Item item : folder.items().values()) {
                if (dice.nextBoolean()) {
                    int odds = dice.nextInt(1, 3);
                    writeBack(item, sector -> dice.nextInt(odds) == 0);
                }
            }
        }
    }

    static void writeBack(Storage.Item item, IntPredicate sectors) {
        byte[] durable = item.durable == null ? new byte[item.bytes.length] : item.durable.clone();
        for (int at = 0; at < durable.length; at += PAGE_BYTES) {
            if (sectors.test(at / PAGE_BYTES)) {
                System.arraycopy(item.bytes, at, durable, at, Math.min(PAGE_BYTES, durable.length - at));
            }
        }
        item.durable = durable;
    }

    /** Loses some of what has not been forced: all of it, most or little. No process may be running. */
    void cutPower() {
        int odds = 1 << dice.nextInt(6);
        for (Storage.Folder folder : storage.folders()) {
            int ownOdds = dice.nextInt(4) == 0 ? 1 : odds;
            folder.items().values().removeIf(item -> item.durable == null && dice.nextInt(2 * ownOdds) == 0);
            folder.items().values().forEach(item -> tear(item, ownOdds));
            for (List<Storage.Segment> segments : folder.archives().values()) {
                segments.removeIf(segment -> segment.forced < 0 && dice.nextInt(2 * ownOdds) == 0);
                segments.forEach(segment -> tear(segment, ownOdds));
            }
        }
    }

    void loseAllThatIsNotForced(int rank) {
        Storage.Folder folder = storage.folder(rank);
        folder.items().values().forEach(item -> tear(item, 1));
        folder.archives().values().forEach(segments -> segments.forEach(segment -> tear(segment, 1)));
    }

    void loseWhatIsNotForced(int rank, String item) {
        tear(storage.folder(rank).items().get(item), 1);
    }

    private void tear(Storage.Item item, int odds) {
        byte[] durable = item.durable == null ? new byte[item.bytes.length] : item.durable;
        for (int page = 0; page < item.bytes.length; page += PAGE_BYTES) {
            if (dice.nextInt(odds) == 0) {
                System.arraycopy(durable, page, item.bytes, page, Math.min(PAGE_BYTES, item.bytes.length - page));
            }
        }
        item.durable = item.bytes.clone();
    }

    private void tear(Storage.Segment segment, int odds) {
        while (segment.blocks.size() > Math.max(0, segment.forced) && dice.nextInt(odds) == 0) {
            segment.blocks.remove(segment.blocks.size() - 1);
        }
        segment.forced = segment.blocks.size();
    }

    private String harm(int rank, String name, int how) {
        Map<String, Storage.Item> items = storage.folder(rank).items();
        byte[] bytes = items.get(name).bytes;
        String what = "rank " + rank + "'s " + name;
        if (how == 0) {
            items.remove(name);
            return what + " is removed";
        } else if (bytes.length == 0) {
            return what + " is empty";
        } else if (how == 1) {
            int length = dice.nextInt(bytes.length);
            items.put(name, new Storage.Item(Arrays.copyOf(bytes, length)));
            return what + " is cut to " + length + " bytes";
        }
        return what + " " + flip(bytes);
    }

    private String harm(List<Storage.Segment> segments) {
        if (segments.isEmpty()) {
            return "is empty";
        }
        Storage.Segment segment = any(segments);
        int how = dice.nextInt(4);
        if (how == 0 || segment.blocks.isEmpty()) {
            segments.remove(segment);
            return "loses segment " + segment.number;
        } else if (how == 1) {
            segment.blocks.remove(segment.blocks.size() - 1);
            return "loses the end of segment " + segment.number;
        }
        return "in segment " + segment.number + " " + flip(any(segment.blocks));
    }

    /** Prefers a word that is in use. */
    private String flip(byte[] bytes) {
        int at = dice.nextInt(bytes.length);
        for (int tries = dice.nextInt(200); tries > 0 && bytes[at] == 0; tries--) {
            at = dice.nextInt(bytes.length);
        }
        bytes[at] ^= (byte) (1 << dice.nextInt(Byte.SIZE));
        return "has a bit flipped in byte " + at;
    }

    private <T> T any(List<T> among) {
        return among.get(dice.nextInt(among.size()));
    }
}
