package vmpi.vprotocol.capture.jdk;

import static java.util.Objects.requireNonNull;

import java.io.FileDescriptor;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import vmpi.memory.OwnWork;
import vmpi.vprotocol.capture.files.OpenFile;
import vmpi.vprotocol.capture.files.Opening;
import vmpi.vprotocol.capture.files.ProgramFiles;
import vmpi.vprotocol.store.DamagedLogException;

/** Turns each hooked call into an operation on the rank's files. */
final class Dispatcher {
    /** The JDK's status for a transfer that it must make in another way. */
    private static final long UNSUPPORTED_CASE = -6;

    private final ProgramFiles files;
    private final Descriptors descriptors;
    private final Scope scope;
    final Listings listings;
    private final LongSupplier strand;

    Dispatcher(ProgramFiles files, Descriptors descriptors, Scope scope, LongSupplier strand) {
        this.files = files;
        this.descriptors = descriptors;
        this.scope = scope;
        this.listings = new Listings(files, descriptors);
        this.strand = strand;
    }

    /** Returns the call's result, or {@link FileHooks#PASS}. */
    @Nullable
    Object call(HookSite site, @Nullable Object[] values, boolean logged) throws Exception {
        Results.Call operation = site.operation.isOnOpenFile() ? onOpenFile(site, values) : other(site, values, logged);
        if (operation == null) {
            return FileHooks.PASS;
        }
        long entered = files.enter();
        try {
            return operation.make();
        } catch (DamagedLogException e) {
            throw files.damaged(e);
        } finally {
            files.exit(entered);
        }
    }

    void onWatch(Path folder) {
        OwnWork.Mode before = OwnWork.begin();
        try {
            files.onWatch(files.name(folder));
        } finally {
            OwnWork.end(before);
        }
    }

    /** Like the methods below, it returns null for a call that is not the program's. Such a call must never wait. */
    private Results.@Nullable Call onOpenFile(HookSite site, @Nullable Object[] values) {
        int number = Internals.numberOf(values[0]);
        OpenFile file = descriptors.get(number);
        if (file == null) {
            return null;
        }
        return switch (site.operation) {
            case CLOSE ->
                () -> {
                    descriptors.close(number);
                    return FileHooks.PASS;
                };
            case DUPLICATE ->
                () -> {
                    Object duplicate = site.invoke(values);
                    descriptors.putDuplicate(Internals.numberOf(duplicate), file);
                    return duplicate;
                };
            case LIST_OPEN_FOLDER -> () -> listings.begin(site, file, number);
            default -> () -> DataCalls.call(site, file, values);
        };
    }

    private Results.@Nullable Call other(HookSite site, @Nullable Object[] values, boolean logged) {
        if (FlightRecorder.isCalling()) {
            return null;
        }
        return switch (site.operation) {
            case OPEN, OPEN_STREAM -> open(site, values, logged);
            case LOOK, LIST, LIST_FOLDER -> look(site, values, logged);
            case COPY -> namesAFile(values[0], values[1]) ? () -> copy(site, values) : null;
            case TRANSFER -> isTransferOfAFile(values) ? () -> UNSUPPORTED_CASE : null;
            case IDENTIFY -> namesAFile(values[0], values[1]) ? () -> identify(values) : null;
            case NEXT_ENTRY, END_LISTING -> onListing(site, DataCalls.number(values, 0));
            case TEMPORARY_NAME ->
                logged ? () -> files.draw(strand.getAsLong(), (Random) requireNonNull(values[0])) : null;
            default -> change(site, values, logged);
        };
    }

    private Results.@Nullable Call open(HookSite site, @Nullable Object[] values, boolean logged) {
        Opening.Mode mode = OpenCall.modeOf(site, values);
        PathCall call = PathCall.of(site, values, mode.writes(), files, descriptors, scope);
        if (call == null) {
            return null;
        } else if (!logged && !mode.writes()) {
            return () -> {
                files.onLook(call.name());
                return FileHooks.PASS;
            };
        }
        return () -> new OpenCall(call, mode).make(files, descriptors, logged);
    }

    private Results.@Nullable Call look(HookSite site, @Nullable Object[] values, boolean logged) {
        PathCall call = PathCall.of(site, values, false, files, descriptors, scope);
        if (call == null || !logged) {
            return call;
        }
        return switch (site.operation) {
            case LIST_FOLDER -> () -> listings.begin(site, call.name());
            case LIST -> () -> call.result(files.list(call.name(), call.question(), call));
            default -> () -> call.result(files.look(call.name(), call.question(), call));
        };
    }

    private Results.@Nullable Call change(HookSite site, @Nullable Object[] values, boolean logged) {
        PathCall call = PathCall.of(site, values, true, files, descriptors, scope);
        return call == null
                ? null
                : () -> call.result(
                        switch (site.operation) {
                            case CREATE -> files.create(call.name(), site.caller, logged, call);
                            case DELETE -> files.delete(call.name(), site.caller, logged, call);
                            case RENAME -> files.rename(call.name(), call.target(), logged, call);
                            default -> files.setAttributes(call.name(), site.caller, logged, call);
                        });
    }

    private Results.@Nullable Call onListing(HookSite site, long address) {
        if (!listings.has(address)) {
            return null;
        }
        return site.operation == FileOperation.NEXT_ENTRY
                ? () -> listings.next(site, address)
                : () -> listings.end(address);
    }

    /** The first two arguments are the descriptors of the target and the source. */
    private @Nullable Object copy(HookSite site, @Nullable Object[] values) throws Exception {
        OpenFile target = descriptors.of(values[0]);
        OpenFile source = descriptors.of(values[1]);
        Results.Call real = () -> {
            @Nullable Object[] onReal = values.clone();
            onReal[0] = target == null ? values[0] : Internals.inPlaceOf(values[0], target.channel());
            onReal[1] = source == null ? values[1] : Internals.inPlaceOf(values[1], source.channel());
            return site.invoke(onReal);
        };
        return target == null
                ? real.make()
                : Results.replay(site, values, target.copyInto(site.caller, () -> Results.of(site, values, real)));
    }

    private boolean namesAFile(@Nullable Object one, @Nullable Object other) {
        return descriptors.of(one) != null || descriptors.of(other) != null;
    }

    private boolean isTransferOfAFile(@Nullable Object[] values) {
        for (Object value : values) {
            if (value instanceof FileChannel && descriptors.of(value) != null) {
                return true;
            }
        }
        return false;
    }

    /**
     * The JDK keys its table of locks by device and inode, which are the same for all stand-ins, so this gives each
     * file a key of its own. Depending on the version, the JDK fills a key object (before the descriptor) or an array
     * (after it).
     */
    private @Nullable Object identify(@Nullable Object[] values) {
        OpenFile file = requireNonNull(descriptors.of(values[values[0] instanceof FileDescriptor ? 0 : 1]));
        if (values[1] instanceof long[] key) {
            Arrays.fill(key, file.presentName().id());
        } else {
            Object key = requireNonNull(values[0]);
            Fields.of(key)
                    .scalars()
                    .forEach(field -> field.set(key, file.presentName().id()));
        }
        return null;
    }
}
