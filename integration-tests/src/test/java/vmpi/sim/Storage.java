package vmpi.sim;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import vmpi.vprotocol.store.DiskFullException;

/** What a job has on its disk, and how much of that would survive a power cut. */
final class Storage {
    /** A mapped item or a blob. */
    static final class Item {
        byte[] bytes;

        /** As it was when last forced or written back; null if it never was. */
        byte[] durable;

        /** Whether forcing it fails. */
        boolean isRefused;

        Item(byte[] bytes) {
            this.bytes = bytes;
        }
    }

    /** A segment of an archive. */
    static final class Segment {
        final int number;
        final long start;
        final List<byte[]> blocks = new ArrayList<>();

        /** How many blocks have been forced; -1 if not even the segment's name has. */
        int forced = -1;

        Segment(int number, long start) {
            this.number = number;
            this.start = start;
        }
    }

    /** One rank's items and archives, by name. An archive's segments are in the order of their numbers. */
    record Folder(NavigableMap<String, Item> items, NavigableMap<String, List<Segment>> archives) {
        Folder() {
            this(new TreeMap<>(), new TreeMap<>());
        }
    }

    private final List<Folder> folders = new ArrayList<>();
    private final long capacityBytes;

    Storage(int ranks, long capacityBytes) {
        this.capacityBytes = capacityBytes;
        for (int rank = 0; rank < ranks; rank++) {
            folders.add(new Folder());
        }
    }

    /** The folders as they are now, whichever are replaced later. */
    Storage snapshot() {
        Storage same = new Storage(0, capacityBytes);
        same.folders.addAll(folders);
        return same;
    }

    void replace(int rank, Folder folder) {
        folders.set(rank, folder);
    }

    List<Folder> folders() {
        return folders;
    }

    Folder folder(int rank) {
        return folders.get(rank);
    }

    /** What a rank's archives hold. */
    long archivedBytes(int rank) {
        long bytes = 0;
        for (List<Segment> segments : folder(rank).archives().values()) {
            for (Segment segment : segments) {
                for (byte[] block : segment.blocks) {
                    bytes += block.length;
                }
            }
        }
        return bytes;
    }

    /** Each rank has a disk of its own. */
    void requireRoom(int rank, long bytes) {
        if (capacityBytes != Long.MAX_VALUE && archivedBytes(rank) + bytes > capacityBytes) {
            throw new DiskFullException("no space left on device", null);
        }
    }
}
