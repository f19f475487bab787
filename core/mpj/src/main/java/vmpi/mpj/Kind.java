package vmpi.mpj;

import vmpi.datatype.Basic;
import vmpi.datatype.TypeMap;
import vmpi.error.ErrorClass;
import vmpi.memory.Element;

/** What the elements of a buffer are, with MPJ Express's numbers. */
public enum Kind {
    /** The kind of a type that holds no element. */
    NONE(-1, Basic.INT, Void.class),
    BYTE(1, Basic.BYTE, byte[].class),
    CHAR(2, Basic.CHAR, char[].class),
    SHORT(3, Basic.SHORT, short[].class),
    BOOLEAN(4, Basic.BOOLEAN, boolean[].class),
    INT(5, Basic.INT, int[].class),
    LONG(6, Basic.LONG, long[].class),
    FLOAT(7, Basic.FLOAT, float[].class),
    DOUBLE(8, Basic.DOUBLE, double[].class),
    PACKED(9, Basic.BYTE, byte[].class),
    /** Its types are laid out as if for {@code int}, and serve only to find indices. */
    OBJECT(12, Basic.INT, Object[].class);

    private final int code;

    @SuppressWarnings("ImmutableEnumChecker") // It is committed, and so no longer changes.
    private final TypeMap element;

    private final Class<?> arrayClass;

    Kind(int code, Basic basic, Class<?> arrayClass) {
        this.code = code;
        this.element = basic.newType();
        this.arrayClass = arrayClass;
    }

    /** The kind of the elements in a message with this {@linkplain vmpi.memory.Region#contentCode content code}. */
    public static Kind ofContent(int contentCode) {
        return contentCode == Element.OBJECTS_CODE
                ? OBJECT
                : valueOf(Element.of(contentCode).name());
    }

    public int code() {
        return code;
    }

    public int bytes() {
        return element.base().bytes();
    }

    /** The type of one element. */
    TypeMap element() {
        return element;
    }

    void requireArray(Object buffer) {
        if (!arrayClass.isInstance(buffer)) {
            throw ErrorClass.TYPE.error("the datatype is made of " + this + ", so the buffer must be of class "
                    + arrayClass.getSimpleName() + ", and this one is of class "
                    + buffer.getClass().getSimpleName());
        }
    }
}
