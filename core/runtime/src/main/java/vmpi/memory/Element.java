package vmpi.memory;

/** What a payload consists of, so that tools can decode it. The codes are stored in logs. */
public enum Element {
    BYTE(0, 1),
    BOOLEAN(1, 1),
    CHAR(2, 2),
    SHORT(3, 2),
    INT(4, 4),
    LONG(5, 8),
    FLOAT(6, 4),
    DOUBLE(7, 8);

    /** The code of bytes that are serialised objects. They are no element, so {@link #of} takes them for plain bytes. */
    public static final int OBJECTS_CODE = 8;

    /** They are declared in the order of their codes. */
    private static final Element[] BY_CODE = values();

    private final int code;
    private final int bytes;

    Element(int code, int bytes) {
        this.code = code;
        this.bytes = bytes;
    }

    /** The element with this code; bytes if there is none. */
    public static Element of(int code) {
        return code >= 0 && code < BY_CODE.length ? BY_CODE[code] : BYTE;
    }

    public int code() {
        return code;
    }

    public int bytes() {
        return bytes;
    }
}
