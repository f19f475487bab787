package mpjbuf;

import java.util.List;
import vmpi.mpj.ItemType;
import vmpi.mpj.Kind;

/** What the elements of a section are. */
public final class Type {
    /** Bytes. */
    public static final Type BYTE = new Type(Kind.BYTE);
    /** Characters. */
    public static final Type CHAR = new Type(Kind.CHAR);
    /** Shorts. */
    public static final Type SHORT = new Type(Kind.SHORT);
    /** Booleans. */
    public static final Type BOOLEAN = new Type(Kind.BOOLEAN);
    /** Ints. */
    public static final Type INT = new Type(Kind.INT);
    /** Longs. */
    public static final Type LONG = new Type(Kind.LONG);
    /** Floats. */
    public static final Type FLOAT = new Type(Kind.FLOAT);
    /** Doubles. */
    public static final Type DOUBLE = new Type(Kind.DOUBLE);
    /** Serialisable objects. */
    public static final Type OBJECT = new Type(Kind.OBJECT);

    private static final List<Type> BY_CODE = List.of(BYTE, CHAR, SHORT, BOOLEAN, INT, LONG, FLOAT, DOUBLE, OBJECT);

    final ItemType element;

    private Type(Kind kind) {
        this.element = ItemType.of(kind);
    }

    /** The type with this code. */
    public static Type getType(int code) {
        return BY_CODE.get(code);
    }

    /** For vmpi's own use: the type of this kind, or else that of bytes. */
    public static Type of(Kind kind) {
        return kind == Kind.OBJECT
                ? OBJECT
                : kind == Kind.NONE || kind == Kind.PACKED ? BYTE : getType(kind.code() - 1);
    }

    /** From 0 for {@link #BYTE} to 8 for {@link #OBJECT}. */
    public int getCode() {
        return BY_CODE.indexOf(this);
    }

    @Override
    public String toString() {
        return element.kind().name();
    }
}
