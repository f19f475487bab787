package vmpi.sim;

import static vmpi.sim.SimPath.unwrap;

import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.spi.FileSystemProvider;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The operations of a {@link SimFileSystem} on paths. */
final class SimFileProvider extends FileSystemProvider {
    private interface Change {
        void make() throws IOException;
    }

    private final SimFileSystem system;
    private final Volume volume;
    private final FileSystemProvider real;
    private final Consumer<Step> steps;

    SimFileProvider(SimFileSystem system, Volume volume, Consumer<Step> steps) {
        this.system = system;
        this.volume = volume;
        this.real = volume.system().provider();
        this.steps = steps;
    }

    @Override
    public String getScheme() {
        return "simulated";
    }

    @Override
    public FileSystem newFileSystem(URI uri, Map<String, ?> settings) {
        throw new UnsupportedOperationException();
    }

    @Override
    public FileSystem getFileSystem(URI uri) {
        return system;
    }

    @Override
    public Path getPath(URI uri) {
        return system.getPath(uri.getPath());
    }

    @Override
    public FileChannel newFileChannel(Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
            throws IOException {
        boolean appends = options.contains(StandardOpenOption.APPEND);
        boolean writes = appends || options.contains(StandardOpenOption.WRITE);
        steps.accept(writes ? Step.CHANGE_FILE : Step.LOAD);
        FileChannel opened = real.newFileChannel(unwrap(path), options, attributes);
        Volume.Forced forced = volume.forced(unwrap(path));
        forced.atMost(opened.size());
        steps.accept(writes ? Step.FILE_CHANGED : Step.LOAD);
        return new SimChannel(opened, appends, forced, steps);
    }

    @Override
    public SeekableByteChannel newByteChannel(
            Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes) throws IOException {
        return newFileChannel(path, options, attributes);
    }

    @Override
    public DirectoryStream<Path> newDirectoryStream(Path folder, DirectoryStream.Filter<? super Path> filter)
            throws IOException {
        List<Path> entries = new ArrayList<>();
        try (DirectoryStream<Path> all =
                real.newDirectoryStream(look(folder), entry -> filter.accept(system.wrap(entry)))) {
            all.forEach(entry -> entries.add(system.wrap(entry)));
        }
        return new DirectoryStream<>() {
            @Override
            public Iterator<Path> iterator() {
                return entries.iterator();
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public void createDirectory(Path folder, FileAttribute<?>... attributes) throws IOException {
        change(() -> real.createDirectory(unwrap(folder), attributes));
    }

    @Override
    public void createLink(Path link, Path file) throws IOException {
        change(() -> real.createLink(unwrap(link), unwrap(file)));
    }

    @Override
    public void delete(Path path) throws IOException {
        change(() -> real.delete(unwrap(path)));
    }

    @Override
    public void copy(Path from, Path to, CopyOption... options) throws IOException {
        change(() -> real.copy(unwrap(from), unwrap(to), options));
    }

    @Override
    public void move(Path from, Path to, CopyOption... options) throws IOException {
        change(() -> real.move(unwrap(from), unwrap(to), options));
    }

    @Override
    public void setAttribute(Path path, String name, Object value, LinkOption... options) throws IOException {
        change(() -> real.setAttribute(unwrap(path), name, value, options));
    }

    @Override
    public boolean isSameFile(Path one, Path other) throws IOException {
        return real.isSameFile(look(one), unwrap(other));
    }

    @Override
    public boolean isHidden(Path path) {
        return false;
    }

    @Override
    public FileStore getFileStore(Path path) throws IOException {
        return real.getFileStore(look(path));
    }

    @Override
    public void checkAccess(Path path, AccessMode... modes) throws IOException {
        real.checkAccess(look(path), modes);
    }

    /** A view is only asked for to set something, which follows at once. */
    @Override
    public <V extends FileAttributeView> V getFileAttributeView(Path path, Class<V> type, LinkOption... options) {
        steps.accept(Step.CHANGE_FILE);
        return real.getFileAttributeView(unwrap(path), type, options);
    }

    @Override
    public <A extends BasicFileAttributes> A readAttributes(Path path, Class<A> type, LinkOption... options)
            throws IOException {
        return real.readAttributes(look(path), type, options);
    }

    @Override
    public Map<String, Object> readAttributes(Path path, String names, LinkOption... options) throws IOException {
        return real.readAttributes(look(path), names, options);
    }

    private Path look(Path path) {
        steps.accept(Step.LOAD);
        return unwrap(path);
    }

    private void change(Change change) throws IOException {
        steps.accept(Step.CHANGE_FILE);
        change.make();
        steps.accept(Step.FILE_CHANGED);
    }
}
