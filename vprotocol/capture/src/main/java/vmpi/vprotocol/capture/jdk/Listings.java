package vmpi.vprotocol.capture.jdk;

import static java.util.Objects.requireNonNull;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import vmpi.error.Surroundings;
import vmpi.vprotocol.capture.files.Answer;
import vmpi.vprotocol.capture.files.FileName;
import vmpi.vprotocol.capture.files.OpenFile;
import vmpi.vprotocol.capture.files.ProgramFiles;

/** The folders that the program is listing. Each is listed whole at its first entry, so that one answer holds it. */
public final class Listings {
    private static final Path ANY_FOLDER = Path.of("/");
    private static final long QUESTION = -3;

    private static final class Listing {
        /** Null if the names were known from the start. */
        final @Nullable FileName folder;

        final int descriptor;

        /** Those that have yet to be given. */
        @Nullable
        Deque<String> names;

        Listing(@Nullable FileName folder, int descriptor) {
            this.folder = folder;
            this.descriptor = descriptor;
        }
    }

    private final ProgramFiles files;
    private final Descriptors descriptors;

    /** By the address of the system's own listing, which is only a stand-in. */
    private final Map<Long, Listing> open = new ConcurrentHashMap<>();

    Listings(ProgramFiles files, Descriptors descriptors) {
        this.files = files;
        this.descriptors = descriptors;
    }

    Object begin(HookSite site, FileName folder) throws Exception {
        return begin(folder, list(site, folder));
    }

    /** Returns the address of a listing that gives these names, or else lists the folder at its first entry. */
    private long begin(@Nullable FileName folder, @Nullable Deque<String> names) throws Exception {
        Listing listing = new Listing(folder, -1);
        listing.names = names;
        long address = Internals.openFolder(ANY_FOLDER);
        open.put(address, listing);
        return address;
    }

    /** Takes up a listing from an image, with either its open folder or the {@link #rest} of its names. Returns its address. */
    public long resume(@Nullable OpenFile folder, String @Nullable [] names) {
        try {
            return begin(
                    folder == null ? null : folder.presentName(),
                    names == null ? null : new ArrayDeque<>(List.of(names)));
        } catch (Exception e) {
            throw Surroundings.fault("cannot get a descriptor for a folder", e);
        }
    }

    Object begin(HookSite site, OpenFile folder, int descriptor) throws Exception {
        Long address = (Long) requireNonNull(site.invoke(descriptor));
        open.put(address, new Listing(folder.presentName(), descriptor));
        return address;
    }

    public boolean has(long address) {
        return open.containsKey(address);
    }

    @Nullable
    Object next(HookSite site, long address) throws Exception {
        Listing listing = requireNonNull(open.get(address));
        Deque<String> names = listing.names == null ? list(site, requireNonNull(listing.folder)) : listing.names;
        listing.names = names;
        return names.isEmpty() ? null : names.remove().getBytes(StandardCharsets.ISO_8859_1);
    }

    /** The names that it has yet to give; null if it has yet to list its folder. */
    public String @Nullable [] rest(long address) {
        Deque<String> names = requireNonNull(open.get(address)).names;
        return names == null ? null : names.toArray(new String[0]);
    }

    /** The system closes the listing's descriptor with it. */
    Object end(long address) {
        descriptors.close(requireNonNull(open.remove(address)).descriptor);
        return FileHooks.PASS;
    }

    private Deque<String> list(HookSite site, FileName folder) throws Exception {
        Object[] none = {};
        Answer answer = files.list(folder, QUESTION, () -> Results.of(site, none, () -> Internals.list(folder.path())));
        return new ArrayDeque<>(Arrays.asList((String[]) requireNonNull(Results.replay(site, none, answer))));
    }
}
