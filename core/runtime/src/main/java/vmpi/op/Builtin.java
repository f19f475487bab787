package vmpi.op;

import vmpi.datatype.Basic;
import vmpi.datatype.TypeMap;
import vmpi.error.ErrorClass;

/** The predefined operators. Each also works on a derived type that consists of one predefined type. */
public enum Builtin implements Operator {
    MAX,
    MIN,
    SUM,
    PROD,
    LAND,
    LOR,
    LXOR,
    BAND,
    BOR,
    BXOR,
    MINLOC,
    MAXLOC,
    REPLACE,
    NO_OP;

    @Override
    public boolean isCommutative() {
        return !isOneSided();
    }

    /** Whether only the accumulating calls of a window take this operator. */
    public boolean isOneSided() {
        return this == REPLACE || this == NO_OP;
    }

    @Override
    public void check(TypeMap type) {
        if (isOneSided()) {
            throw ErrorClass.OP.error(this + " is for the accumulating calls of a window only");
        }
        Basic leaf = type.usable().leaf();
        if (type.size() > 0 && (leaf == null || !isDefinedOn(leaf))) {
            throw ErrorClass.OP.error(
                    this + " is not defined on " + (leaf == null ? "a type that mixes several" : leaf));
        }
    }

    private boolean isDefinedOn(Basic leaf) {
        boolean locating = this == MINLOC || this == MAXLOC;
        boolean arithmetic = this == SUM || this == PROD;
        if (leaf.shape() != Basic.Shape.SCALAR) {
            return leaf.shape() == Basic.Shape.PAIR ? locating : arithmetic;
        }
        if (leaf == Basic.FLOAT || leaf == Basic.DOUBLE) {
            return arithmetic || this == MAX || this == MIN;
        }
        return leaf == Basic.BOOLEAN ? this == LAND || this == LOR || this == LXOR : !locating;
    }
}
