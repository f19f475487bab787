package vmpi.vprotocol.capture.jdk;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.capture.files.Answer;
import vmpi.vprotocol.capture.files.FileName;
import vmpi.vprotocol.capture.files.OpenFile;
import vmpi.vprotocol.capture.files.ProgramFiles;

/** One hooked call on paths, with its arguments read as its {@link HookSite} describes them. */
final class PathCall implements Answer.Action, Results.Call {
    final HookSite site;
    final @Nullable Object[] values;

    private final Descriptors descriptors;
    private @Nullable FileName name;
    private @Nullable FileName target;
    private long question;

    private PathCall(HookSite site, @Nullable Object[] values, Descriptors descriptors) {
        this.site = site;
        this.values = values;
        this.descriptors = descriptors;
        this.question = site.caller;
    }

    /** Null unless all its paths are the program's. */
    static @Nullable PathCall of(
            HookSite site,
            @Nullable Object[] values,
            boolean changes,
            ProgramFiles files,
            Descriptors open,
            Scope scope) {
        PathCall call = new PathCall(site, values, open);
        Path base = null;
        for (int i = 0; i < site.arguments.length(); i++) {
            char role = site.arguments.charAt(i);
            if (role == 'd' || role == 'h') {
                OpenFile file = open.of(values[i]);
                if (file == null && (role == 'h' || DataCalls.number(values, i) >= 0)) {
                    return null;
                }
                base = file == null ? null : file.presentName().path();
                call.name = role == 'h' ? requireNonNull(file).presentName() : call.name;
            } else if (role == 'p' || role == 's') {
                Path path = pathOf(role, requireNonNull(values[i]));
                FileName found = files.name(base == null ? path : base.resolve(path));
                if (!scope.covers(found.path(), changes)) {
                    return null;
                }
                call.add(found);
            } else {
                call.ask(role, i);
            }
        }
        return call;
    }

    FileName name() {
        return requireNonNull(name);
    }

    FileName target() {
        return requireNonNull(target);
    }

    long question() {
        return question;
    }

    @Override
    public Answer run() {
        return Results.of(site, values, this);
    }

    /** Makes the call, with the real files in place of their stand-ins. */
    @Override
    public @Nullable Object make() throws Exception {
        @Nullable Object[] real = values.clone();
        for (int i = 0; i < site.arguments.length(); i++) {
            OpenFile file = "dh".indexOf(site.arguments.charAt(i)) < 0 ? null : descriptors.of(values[i]);
            if (file != null) {
                real[i] = Internals.inPlaceOf(values[i], file.channel());
            }
        }
        return site.invoke(real);
    }

    @Nullable
    Object result(Answer answer) throws Exception {
        return Results.replay(site, values, answer);
    }

    private void add(FileName found) {
        if (name == null) {
            name = found;
        } else {
            target = found;
        }
    }

    /** Includes the filled object's fields in the query, so that a log from a JDK with other fields does not match. */
    private void ask(char role, int index) {
        switch (role) {
            case 'k' -> question = FileName.mix(question, DataCalls.number(values, index));
            case 't' ->
                question = FileName.mix(question, Arrays.hashCode(Internals.bytesAt(DataCalls.number(values, index))));
            case 'o' ->
                question = FileName.mix(
                        question,
                        Fields.of(requireNonNull(values[index])).scalars().size());
            default -> {}
        }
    }

    private static Path pathOf(char role, Object value) {
        if (role == 'p') {
            return Internals.pathAt((Long) value);
        }
        return Internals.path(value instanceof java.io.File file ? file.getPath() : (String) value);
    }
}
