package vmpi.file;

import vmpi.error.ErrorClass;

/** The sum of {@code MODE_} constants with which a file is opened. */
public record AccessMode(int bits) {
    private static final int CREATE = 1;
    private static final int RDONLY = 2;
    private static final int WRONLY = 4;
    private static final int RDWR = 8;
    private static final int DELETE_ON_CLOSE = 16;
    private static final int EXCL = 64;
    private static final int APPEND = 128;
    private static final int SEQUENTIAL = 256;
    private static final int ALL = 511;

    public AccessMode {
        if ((bits & ~ALL) != 0 || Integer.bitCount(bits & (RDONLY | WRONLY | RDWR)) != 1) {
            throw ErrorClass.AMODE.error(
                    "the mode is " + bits + "; it must hold exactly one of MODE_RDONLY, MODE_WRONLY and MODE_RDWR");
        }
        if (((bits & RDONLY) != 0 && (bits & (CREATE | EXCL)) != 0)
                || ((bits & RDWR) != 0 && (bits & SEQUENTIAL) != 0)) {
            throw ErrorClass.AMODE.error("the mode is " + bits
                    + ", but MODE_RDONLY excludes MODE_CREATE and MODE_EXCL, and MODE_RDWR excludes MODE_SEQUENTIAL");
        }
    }

    boolean reads() {
        return !has(WRONLY);
    }

    boolean writes() {
        return !has(RDONLY);
    }

    boolean creates() {
        return has(CREATE);
    }

    boolean mustBeNew() {
        return has(CREATE) && has(EXCL);
    }

    boolean deletesOnClose() {
        return has(DELETE_ON_CLOSE);
    }

    boolean appends() {
        return has(APPEND);
    }

    void requireReading() {
        if (!reads()) {
            throw ErrorClass.ACCESS.error("the file was opened with MODE_WRONLY");
        }
    }

    void requireWriting() {
        if (!writes()) {
            throw ErrorClass.READ_ONLY.error("the file was opened with MODE_RDONLY");
        }
    }

    void requireRandomAccess() {
        if (has(SEQUENTIAL)) {
            throw ErrorClass.UNSUPPORTED_OPERATION.error(
                    "the file was opened with MODE_SEQUENTIAL, so only the shared pointer may be used");
        }
    }

    private boolean has(int flag) {
        return (bits & flag) != 0;
    }
}
