package vmpi.vprotocol.capture.jdk;

import static java.util.Objects.requireNonNull;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.capture.files.Answer;
import vmpi.vprotocol.capture.files.FileName;
import vmpi.vprotocol.capture.files.OpenFile;
import vmpi.vprotocol.capture.files.ProgramFiles;

/** The folders that the program is listing. Each is listed whole at its first entry, so that one answer holds it. */
final class Listings {
    private static final Path ANY_FOLDER = Path.of("/");
    private static final long QUESTION = -3;

    private static final class Listing {
        final FileName folder;
        final int descriptor;

        @Nullable
        Iterator<String> names;

        Listing(FileName folder, int descriptor) {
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
        Listing listing = new Listing(folder, -1);
        listing.names = list(site, folder);
        long address = Internals.openFolder(ANY_FOLDER);
        open.put(address, listing);
        return address;
    }

    Object begin(HookSite site, OpenFile folder, int descriptor) throws Exception {
        Long address = (Long) requireNonNull(site.invoke(descriptor));
        open.put(address, new Listing(folder.presentName(), descriptor));
        return address;
    }

    boolean has(long address) {
        return open.containsKey(address);
    }

    @Nullable
    Object next(HookSite site, long address) throws Exception {
        Listing listing = requireNonNull(open.get(address));
        Iterator<String> names = listing.names == null ? list(site, listing.folder) : listing.names;
        listing.names = names;
        return names.hasNext() ? names.next().getBytes(StandardCharsets.ISO_8859_1) : null;
    }

    /** The system closes the listing's descriptor with it. */
    Object end(long address) {
        descriptors.close(requireNonNull(open.remove(address)).descriptor);
        return FileHooks.PASS;
    }

    private Iterator<String> list(HookSite site, FileName folder) throws Exception {
        Object[] none = {};
        Answer answer = files.list(folder, QUESTION, () -> Results.of(site, none, () -> Internals.list(folder.path())));
        return Arrays.asList((String[]) requireNonNull(Results.replay(site, none, answer)))
                .iterator();
    }
}
