package vmpi.sim;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Plain files in a world with no crashes, against which the one execution that has survived is checked. */
final class FileModel {
    private static final class File {
        byte[] bytes = {};

        long write(int offset, byte[] data) {
            bytes = Arrays.copyOf(bytes, Math.max(bytes.length, offset + data.length));
            System.arraycopy(data, 0, bytes, offset, data.length);
            return 0;
        }

        long append(byte[] data) {
            return write(bytes.length, data);
        }

        long resize(int size) {
            bytes = Arrays.copyOf(bytes, size);
            return 0;
        }
    }

    /** A folder's name ends in a slash. */
    private final SortedMap<String, File> files = new TreeMap<>();

    private final Map<String, File> open = new HashMap<>();

    FileModel(Map<String, Entry.Bytes> original) {
        original.forEach((name, contents) -> create(name).append(contents.bytes()));
        original.keySet().stream()
                .filter(name -> name.contains("/"))
                .forEach(name -> create(name.substring(0, name.indexOf('/') + 1)));
    }

    /** Makes the ranks' calls in turn. Each must get the answer that it got in the job, and the files must end alike. */
    void check(List<History> histories, Map<String, Entry.Bytes> tree) {
        List<Entry.Filed> calls = histories.stream()
                .flatMap(history -> history.entries().stream())
                .filter(Entry.Filed.class::isInstance)
                .map(Entry.Filed.class::cast)
                .sorted(Comparator.comparingLong(Entry.Filed::turn))
                .toList();
        for (Entry.Filed filed : calls) {
            long answer = make(filed.call());
            if (answer != filed.answer()) {
                throw new AssertionError(filed + " should have had the answer " + answer);
            }
        }
        Stream.concat(files.keySet().stream(), tree.keySet().stream()).forEach(name -> {
            Entry.Bytes wanted = files.containsKey(name) ? new Entry.Bytes(files.get(name).bytes) : null;
            if (wanted == null || !wanted.equals(tree.get(name))) {
                throw new AssertionError(
                        "at the end " + name + " has " + tree.get(name) + ", and should have " + wanted);
            }
        });
    }

    private long make(FileCall call) {
        String name = call.name();
        File file = files.get(name);
        byte[] data = call.data().bytes();
        return switch (call.verb()) {
            case MAKE_FOLDER -> files.putIfAbsent(name + "/", new File()) == null ? 0 : FileCall.FAILED;
            case CREATE -> file == null ? create(name).append(data) : FileCall.FAILED;
            case APPEND -> create(name).append(data);
            case REPLACE -> create(name).resize(0) + create(name).append(data);
            case OVERWRITE -> file == null ? FileCall.FAILED : file.write(call.offset(), data);
            case RESIZE -> file == null ? FileCall.FAILED : file.resize(call.offset());
            case RENAME -> file == null ? FileCall.FAILED : rename(name, call.target());
            case DELETE -> files.remove(name) == null ? FileCall.FAILED : 0;
            case LIST -> list(name + "/");
            case STAT -> file == null ? FileCall.FAILED : file.bytes.length;
            case READ -> file == null ? FileCall.FAILED : FileCall.hash(file.bytes);
            case READ_PART -> part(name.equals(Volume.BIG_INPUT) ? Volume.BIG_BYTES : file.bytes, call.offset());
            case OPEN_EMPTIED -> opened(name).resize(0);
            case OPEN_TO_APPEND, OPEN_TO_UPDATE, PRINT, WRITE -> opened(name).append(data);
            case WRITE_AT -> opened(name).write(call.offset(), data);
            case READ_AT -> part(opened(name).bytes, call.offset());
        };
    }

    private File create(String name) {
        return files.computeIfAbsent(name, absent -> new File());
    }

    private File opened(String name) {
        return open.computeIfAbsent(name, this::create);
    }

    private long rename(String name, String target) {
        files.put(target, files.remove(name));
        return 0;
    }

    private long list(String folder) {
        return FileCall.hash(FileCall.listing(files.keySet().stream()
                .filter(name -> name.startsWith(folder) && !name.equals(folder))
                .map(name -> name.substring(folder.length()))));
    }

    private static long part(byte[] bytes, int offset) {
        return FileCall.hash(Arrays.copyOfRange(
                bytes, Math.min(offset, bytes.length), Math.min(offset + FileCall.PART_BYTES, bytes.length)));
    }
}
