package mpi;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import vmpi.error.ErrorClass;
import vmpi.op.Builtin;
import vmpi.op.Operator;
import vmpi.op.UserOperator;

/** A reduction operator: one of the constants of {@link MPI}, or a program's own. */
public final class Op implements Freeable {
    private final @Nullable Builtin builtin;
    private final boolean commutative;
    private @Nullable UserFunction function;

    /** An operator that must be associative. One that does not commute is applied in rank order. */
    public Op(UserFunction function, boolean commute) {
        this.builtin = null;
        this.function = function;
        this.commutative = commute;
    }

    Op(Builtin builtin) {
        this.builtin = builtin;
        this.commutative = builtin.isCommutative();
    }

    /** The runtime's operator for a call with this type, which is what a user's function is shown. */
    static Operator bind(@Nullable Op op, Datatype type) {
        if (op == null || op.isNull()) {
            throw ErrorClass.OP.error("the operator is null or has been freed");
        }
        if (op.builtin != null) {
            return op.builtin;
        }
        UserFunction function = requireNonNull(op.function);
        return new UserOperator(
                (in, inOut, count) -> {
                    try {
                        function.call(in, inOut, count, type);
                    } catch (MPIException e) {
                        throw ErrorClass.OP.error("the program's operator failed: " + e.getMessage());
                    }
                },
                op.commutative);
    }

    /** Whether the order of the operands does not matter. */
    public boolean isCommutative() {
        return commutative;
    }

    /** Whether the operator has been freed. */
    public boolean isNull() {
        return builtin == null && function == null;
    }

    @Override
    public void free() throws MPIException {
        Calls.run(world -> {
            if (function == null) {
                throw ErrorClass.OP.error("the operator is predefined, or has been freed already");
            }
            function = null;
        });
    }
}
