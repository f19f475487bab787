package vmpi.vprotocol.undo;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * What is at a path, apart from a file's contents.
 *
 * @param mode its permission bits
 * @param target of a symbolic link; else empty
 */
record PathState(
        Kind kind, long size, long modifiedNs, int mode, int uid, int gid, long inode, int links, String target) {
    /** Its position in this list is what is stored. */
    enum Kind {
        ABSENT,
        FILE,
        FOLDER,
        LINK,
        /** A device, a pipe or a socket. */
        OTHER
    }

    static final PathState ABSENT = new PathState(Kind.ABSENT, 0, 0, 0, 0, 0, 0, 0, "");

    private static final List<Kind> KINDS = List.of(Kind.values());
    private static final List<PosixFilePermission> HIGHEST_BIT_FIRST = List.of(PosixFilePermission.values());
    private static final int ALL_BITS = 07777;
    private static final int PLAIN_BITS = 0777;
    private static final int OWNER_MAY_CHANGE_FILE = 0600;
    private static final int OWNER_MAY_CHANGE_FOLDER = 0700;

    /** Does not follow a link at the path's end. */
    static PathState of(Path path) throws IOException {
        try {
            Map<String, Object> found = Files.readAttributes(
                    path,
                    "unix:isRegularFile,isDirectory,isSymbolicLink,size,lastModifiedTime,mode,uid,gid,ino,nlink",
                    NOFOLLOW_LINKS);
            Kind kind = kindOf(found);
            return new PathState(
                    kind,
                    kind == Kind.FILE ? number(found, "size") : 0,
                    ((FileTime) requireNonNull(found.get("lastModifiedTime"))).to(TimeUnit.NANOSECONDS),
                    (int) number(found, "mode") & ALL_BITS,
                    (int) number(found, "uid"),
                    (int) number(found, "gid"),
                    number(found, "ino"),
                    (int) number(found, "nlink"),
                    kind == Kind.LINK ? Files.readSymbolicLink(path).toString() : "");
        } catch (NoSuchFileException e) {
            return ABSENT;
        }
    }

    /** As {@link #of}, for a path that had no link in it: if a link or a file has taken a folder's place, nothing is there. */
    static PathState ofReal(Path path) throws IOException {
        Path parent = path.getParent();
        return parent == null
                        || (Files.isDirectory(parent) && parent.toRealPath().equals(parent))
                ? of(path)
                : ABSENT;
    }

    static PathState read(DataInput in) throws IOException {
        return new PathState(
                KINDS.get(in.readByte()),
                in.readLong(),
                in.readLong(),
                in.readInt(),
                in.readInt(),
                in.readInt(),
                in.readLong(),
                in.readInt(),
                in.readUTF());
    }

    void write(DataOutput out) throws IOException {
        out.writeByte(KINDS.indexOf(kind));
        out.writeLong(size);
        out.writeLong(modifiedNs);
        out.writeInt(mode);
        out.writeInt(uid);
        out.writeInt(gid);
        out.writeLong(inode);
        out.writeInt(links);
        out.writeUTF(target);
    }

    boolean exists() {
        return kind != Kind.ABSENT;
    }

    boolean isFile() {
        return kind == Kind.FILE;
    }

    boolean isFolder() {
        return kind == Kind.FOLDER;
    }

    /** Lets the owner change the file or folder at {@code path}, which is in this state. */
    void unlock(Path path) throws IOException {
        if ((isFile() || isFolder()) && !Files.isWritable(path)) {
            setPlainBits(path, mode | (isFile() ? OWNER_MAY_CHANGE_FILE : OWNER_MAY_CHANGE_FOLDER));
        }
    }

    /** Gives a file or folder this time, owner and mode, as far as this user may. */
    void giveTo(Path path) throws IOException {
        PathState now = of(path);
        try {
            if (now.modifiedNs != modifiedNs) {
                Files.setLastModifiedTime(path, FileTime.from(modifiedNs, TimeUnit.NANOSECONDS));
            }
            if (now.gid != gid) {
                Files.setAttribute(path, "unix:gid", gid);
            }
            if (now.uid != uid) {
                Files.setAttribute(path, "unix:uid", uid);
            }
        } catch (FileSystemException notTheOwner) {
            // The job may write to a file, or delete one, whose owner and times it may not set.
        }
        if (now.mode != mode && (now.mode | mode) > PLAIN_BITS) {
            Files.setAttribute(path, "unix:mode", mode);
        } else if (now.mode != mode) {
            setPlainBits(path, mode);
        }
    }

    private static void setPlainBits(Path path, int bits) throws IOException {
        Set<PosixFilePermission> permissions = EnumSet.noneOf(PosixFilePermission.class);
        for (int i = 0; i < HIGHEST_BIT_FIRST.size(); i++) {
            if ((bits & (0400 >> i)) != 0) {
                permissions.add(HIGHEST_BIT_FIRST.get(i));
            }
        }
        Files.setPosixFilePermissions(path, permissions);
    }

    private static Kind kindOf(Map<String, Object> found) {
        if (Boolean.TRUE.equals(found.get("isRegularFile"))) {
            return Kind.FILE;
        }
        if (Boolean.TRUE.equals(found.get("isDirectory"))) {
            return Kind.FOLDER;
        }
        return Boolean.TRUE.equals(found.get("isSymbolicLink")) ? Kind.LINK : Kind.OTHER;
    }

    private static long number(Map<String, Object> found, String name) {
        return ((Number) requireNonNull(found.get(name))).longValue();
    }
}
