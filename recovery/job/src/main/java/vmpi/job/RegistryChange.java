package vmpi.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import vmpi.control.Report;

/**
 * A change to what {@code mpirun} knows of spawned processes and published names. A job that is resumed makes them all
 * again. It is stored as URL-encoded words with a blank between them: its kind, and then its components, with each list after its
 * length.
 */
public sealed interface RegistryChange {
    record Spawned(int peer, Report.Spawn request) implements RegistryChange {}

    /** A name has been given a value, in this call of the peer's. An empty value is none. */
    record Named(int peer, long call, String key, String value) implements RegistryChange {}

    /** The whole job has gone back: to checkpoints with so many calls behind them, by peer, or with none to the top. */
    record Rewound(List<Long> calls) implements RegistryChange {}

    default int peer() {
        return 0;
    }

    default long call() {
        return 0;
    }

    default String encode() {
        List<Object> words = new ArrayList<>();
        if (this instanceof Named named) {
            words.addAll(List.of("name", named.key(), named.value()));
        } else if (this instanceof Rewound rewound) {
            words.add("rewind");
            add(words, rewound.calls());
        } else {
            Report.Spawn request = ((Spawned) this).request();
            words.addAll(List.of("spawn", request.context(), request.workingFolder(), request.classPath()));
            add(words, Arrays.stream(request.parents()).boxed().toList());
            add(words, Arrays.stream(request.counts()).boxed().toList());
            add(words, List.of(request.folders()));
            Arrays.stream(request.commands()).forEach(command -> add(words, List.of(command)));
        }
        return words.stream()
                .map(word -> URLEncoder.encode(word.toString(), UTF_8))
                .collect(Collectors.joining(" "));
    }

    static RegistryChange decode(int peer, long call, String text) {
        Iterator<String> words = Arrays.stream(text.split(" ", -1))
                .map(word -> URLDecoder.decode(word, UTF_8))
                .iterator();
        return switch (words.next()) {
            case "name" -> new Named(peer, call, words.next(), words.next());
            case "rewind" -> new Rewound(list(words).map(Long::valueOf).toList());
            default -> new Spawned(peer, spawn(words));
        };
    }

    private static Report.Spawn spawn(Iterator<String> words) {
        long context = Long.parseLong(words.next());
        String workingFolder = words.next();
        String classPath = words.next();
        int[] parents = list(words).mapToInt(Integer::parseInt).toArray();
        int[] counts = list(words).mapToInt(Integer::parseInt).toArray();
        String[] folders = list(words).toArray(String[]::new);
        String[][] commands = new String[counts.length][];
        Arrays.setAll(commands, index -> list(words).toArray(String[]::new));
        return new Report.Spawn(context, parents, commands, counts, folders, workingFolder, classPath);
    }

    private static void add(List<Object> words, List<?> list) {
        words.add(list.size());
        words.addAll(list);
    }

    private static Stream<String> list(Iterator<String> words) {
        List<String> list = new ArrayList<>();
        for (int left = Integer.parseInt(words.next()); left > 0; left--) {
            list.add(words.next());
        }
        return list.stream();
    }
}
