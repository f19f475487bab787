package vmpi.vprotocol.capture.jdk;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the methods to hook in this JDK. Every native method of its file classes must be known here, as hooked or as
 * harmless. Names are given without the 0 that some versions put after them.
 */
public final class HookSites {
    private static final String STREAMS = """
            open OPEN_STREAM -s, read READ_BYTE, readBytes READ_ARRAY, write WRITE_BYTE, writeBytes WRITE_ARRAY, \
            length SIZE, setLength RESIZE, position POSITION, getFilePointer POSITION, seek SEEK, skip SKIP, \
            available AVAILABLE, isRegularFile IS_REGULAR, sync FORCE, close CLOSE, cleanupClose CLOSE, \
            initIDs, getHandle, getAppend""";

    private static final String CHANNELS = """
            read READ_MEMORY, pread READ_MEMORY, readv READ_VECTOR, write WRITE_MEMORY, pwrite WRITE_MEMORY, \
            writev WRITE_VECTOR, force FORCE, seek SEEK, truncate RESIZE, size SIZE, available AVAILABLE, \
            isOther IS_OTHER, lock LOCK, release UNLOCK, map MAP, setDirect DIRECT, \
            transferTo, transferFrom, maxDirectTransferSize, canTransferToFromOverlappedMap, unmap, \
            allocationGranularity, close, preClose, dup, closeIntFD, init, initIDs""";

    private static final String TRANSFERS = """
            transferToDirect TRANSFER, transferToDirectly TRANSFER, transferToTrustedChannel TRANSFER, \
            transferFromDirect TRANSFER, transferFromDirectly TRANSFER, transferFromFileChannel TRANSFER""";

    /** Those of {@code java.io.FileSystem}, through which {@code File} reaches the natives. */
    private static final String FILES = """
            canonicalize LOOK -s, hasBooleanAttributes LOOK -sk, getBooleanAttributes LOOK -s, checkAccess LOOK -sk, \
            getLastModifiedTime LOOK -s, getLength LOOK -s, getSpace LOOK -sk, list LIST -s, \
            createFileExclusively CREATE -s, createDirectory CREATE -s, delete DELETE -s, rename RENAME -ss, \
            setPermission SET_ATTRIBUTES -s, setLastModifiedTime SET_ATTRIBUTES -s, setReadOnly SET_ATTRIBUTES -s, \
            getNameMax, initIDs""";

    private static final String PATHS = """
            open OPEN p, openat OPEN dp, close CLOSE, dup DUPLICATE, \
            stat LOOK po, stat1 LOOK p, lstat LOOK po, fstat LOOK ho, fstatat LOOK dpko, statvfs LOOK po, \
            access LOOK pk, exists LOOK p, readlink LOOK p, realpath LOOK p, fgetxattr LOOK htmk, flistxattr LOOK hmk, \
            mkdir CREATE p, mknod CREATE p, link CREATE -p, symlink CREATE -p, \
            unlink DELETE p, unlinkat DELETE dp, rmdir DELETE p, rename RENAME pp, renameat RENAME dpdp, \
            chown SET_ATTRIBUTES p, lchown SET_ATTRIBUTES p, fchown SET_ATTRIBUTES h, chmod SET_ATTRIBUTES p, \
            fchmod SET_ATTRIBUTES h, fchmodat SET_ATTRIBUTES dp, utimes SET_ATTRIBUTES p, lutimes SET_ATTRIBUTES p, \
            futimes SET_ATTRIBUTES h, futimens SET_ATTRIBUTES h, utimensat SET_ATTRIBUTES dp, \
            fsetxattr SET_ATTRIBUTES h, fremovexattr SET_ATTRIBUTES h, \
            opendir LIST_FOLDER p, fdopendir LIST_OPEN_FOLDER, readdir NEXT_ENTRY, closedir END_LISTING, \
            transfer COPY, directCopy COPY, bufferedCopy COPY, \
            read, write, getcwd, rewind, getlinelen, getpwuid, getgrgid, getpwnam, getgrnam, strerror, setmntent, \
            getmntent, endmntent, posix_fadvise, fchmodatNoFollowSupported, init""";

    private final List<HookSite> all = new ArrayList<>();
    private final List<String> mismatches = new ArrayList<>();

    public HookSites() {
        addNatives(
                STREAMS, "java.io.", "FileInputStream FileOutputStream RandomAccessFile FileDescriptor FileCleanable");
        addNatives(CHANNELS, "sun.nio.ch.", "FileDispatcherImpl ?UnixFileDispatcherImpl FileChannelImpl");
        addNatives("init IDENTIFY, initIDs", "sun.nio.ch.", "FileKey");
        addNatives(PATHS, "sun.nio.fs.", "UnixNativeDispatcher LinuxNativeDispatcher ?UnixCopyFile UnixFileSystem");
        addOthers(FILES, "java.io.FileSystem");
        addOthers(TRANSFERS, "sun.nio.ch.FileChannelImpl");
        addOthers("nextLong TEMPORARY_NAME", "java.util.Random");
        requireKnown(table(FILES), "java.io.UnixFileSystem");
        for (HookSite site : all) {
            if (site.isReplaced() && !Substitutes.exists(site.operation)) {
                mismatch(site.method());
            }
        }
    }

    public List<HookSite> all() {
        return all;
    }

    /** The methods and classes that this JDK lacks, or that vmpi does not know. */
    public List<String> mismatches() {
        return mismatches;
    }

    static String plainName(Method method) {
        String name = method.getName();
        return name.endsWith("0") ? name.substring(0, name.length() - 1) : name;
    }

    /** A class that only some versions have begins with a question mark. */
    private void addNatives(String text, String prefix, String classes) {
        Map<String, String[]> table = table(text);
        for (String name : classes.split(" ", -1)) {
            boolean optional = name.startsWith("?");
            for (Method method : methods(prefix + (optional ? name.substring(1) : name), optional)) {
                if (Modifier.isNative(method.getModifiers()) && !add(table, method)) {
                    mismatch(method);
                }
            }
        }
    }

    private void addOthers(String text, String className) {
        Map<String, String[]> table = table(text);
        for (Method method : methods(className, false)) {
            add(table, method);
        }
    }

    private void requireKnown(Map<String, String[]> table, String className) {
        for (Method method : methods(className, false)) {
            if (Modifier.isNative(method.getModifiers()) && !table.containsKey(plainName(method))) {
                mismatch(method);
            }
        }
    }

    private boolean add(Map<String, String[]> table, Method method) {
        String[] row = table.get(plainName(method));
        if (row != null && row.length > 1) {
            all.add(new HookSite(all.size(), method, FileOperation.valueOf(row[1]), row.length > 2 ? row[2] : ""));
        }
        return row != null;
    }

    private void mismatch(Method method) {
        mismatches.add(method.getDeclaringClass().getName() + "." + method.getName() + " is unknown");
    }

    private Method[] methods(String className, boolean optional) {
        try {
            return Class.forName(className, false, null).getDeclaredMethods();
        } catch (ClassNotFoundException e) {
            if (!optional) {
                mismatches.add(className + " is missing");
            }
            return new Method[0];
        }
    }

    private static Map<String, String[]> table(String text) {
        Map<String, String[]> table = new HashMap<>();
        for (String row : text.split(",", -1)) {
            String[] words = row.strip().split(" ", -1);
            table.put(words[0], words);
        }
        return table;
    }
}
