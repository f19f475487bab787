package mpi;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import vmpi.error.ErrorClass;
import vmpi.mpj.Combiner;
import vmpi.mpj.ItemType;
import vmpi.op.Builtin;

/** The operator of a reduction. */
public class Op {
    /** From 1 for {@code MAX} to 12 for {@code MINLOC}; otherwise what the constructor was given. */
    public int opCode;

    private final Function<Datatype, Combiner> binding;

    /** The last binding, and what it was for. */
    private @Nullable Combiner bound;

    private @Nullable Datatype boundType;
    private @Nullable ItemType boundItems;

    /** An associative operator of the program's own. Unless it commutes, it is applied in rank order. */
    public Op(User_function function, boolean commute) throws MPIException {
        this(function, commute, 0);
    }

    /** As the other constructor, with an {@link #opCode}. */
    public Op(User_function function, boolean commute, int opCode) throws MPIException {
        this.opCode = opCode;
        this.binding = type -> new Combiner.Own(
                (in, inOut, count) -> function.Call(in, 0, inOut, 0, count, type),
                commute,
                Datatype.of(type).kind());
    }

    Op(Builtin builtin, int opCode) {
        this.opCode = opCode;
        this.binding = type -> new Combiner.Predefined(builtin, Datatype.of(type));
    }

    @SuppressWarnings("ReferenceEquality")
    static Combiner bind(@Nullable Op op, Datatype type) {
        if (op == null) {
            throw ErrorClass.OP.error("the operator is null");
        }
        if (op.bound == null || op.boundType != type || op.boundItems != Datatype.of(type)) {
            op.bound = op.binding.apply(type);
            op.boundType = type;
            op.boundItems = Datatype.of(type);
        }
        return op.bound;
    }

    /** Does nothing: the garbage collector frees an operator. */
    public void free() throws MPIException {}

    /** Does nothing. It is public because programs call it. */
    @Override
    @SuppressWarnings({"deprecation", "removal", "Finalize"})
    public void finalize() throws MPIException {}
}
