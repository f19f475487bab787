package vmpi.datatype;

import vmpi.memory.Element;

/** The predefined datatypes: what reductions work on, and what every other type is made of. */
public enum Basic {
    BYTE(Element.BYTE, Shape.SCALAR),
    BOOLEAN(Element.BOOLEAN, Shape.SCALAR),
    CHAR(Element.CHAR, Shape.SCALAR),
    SHORT(Element.SHORT, Shape.SCALAR),
    INT(Element.INT, Shape.SCALAR),
    LONG(Element.LONG, Shape.SCALAR),
    FLOAT(Element.FLOAT, Shape.SCALAR),
    DOUBLE(Element.DOUBLE, Shape.SCALAR),
    FLOAT_COMPLEX(Element.FLOAT, Shape.COMPLEX),
    DOUBLE_COMPLEX(Element.DOUBLE, Shape.COMPLEX),
    INT2(Element.INT, Shape.PAIR),
    SHORT_INT(Element.SHORT, Shape.PAIR),
    LONG_INT(Element.LONG, Shape.PAIR),
    FLOAT_INT(Element.FLOAT, Shape.PAIR),
    DOUBLE_INT(Element.DOUBLE, Shape.PAIR);

    /** One value; a real and an imaginary part; or a value and an {@code int} index. */
    public enum Shape {
        SCALAR,
        COMPLEX,
        PAIR
    }

    private final Element value;
    private final Shape shape;

    Basic(Element value, Shape shape) {
        this.value = value;
        this.shape = shape;
    }

    public Element value() {
        return value;
    }

    public Shape shape() {
        return shape;
    }

    /** The size when packed. */
    public int bytes() {
        if (shape == Shape.PAIR) {
            return value.bytes() + Integer.BYTES;
        }
        return shape == Shape.COMPLEX ? 2 * value.bytes() : value.bytes();
    }

    /** A new committed type. A pair is padded as a C struct is. */
    public TypeMap newType() {
        if (shape != Shape.PAIR) {
            return TypeMap.primitive(this, value, bytes());
        }
        return new TypeBuilder(Element.BYTE)
                .add(TypeMap.primitive(this, value, value.bytes()), 0, 1)
                .add(TypeMap.primitive(this, Element.INT, Integer.BYTES), Math.max(value.bytes(), Integer.BYTES), 1)
                .build()
                .commit();
    }
}
