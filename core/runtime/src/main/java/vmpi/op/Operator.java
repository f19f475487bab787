package vmpi.op;

import vmpi.datatype.TypeMap;

/** Combines two operands, of which the left comes from the lower rank. */
public sealed interface Operator permits Builtin, UserOperator {
    boolean isCommutative();

    /** Throws unless this operator can reduce {@code type}. */
    void check(TypeMap type);
}
