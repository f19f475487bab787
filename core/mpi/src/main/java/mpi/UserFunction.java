package mpi;

import java.nio.ByteBuffer;
import vmpi.datatype.Packing;
import vmpi.memory.Element;
import vmpi.memory.Region;

/**
 * The code of a program's own {@link Op}. Override either method, to store {@code in op inOut} in {@code inOut} for each
 * of {@code count} items. The left operand comes from the lower rank.
 */
public abstract class UserFunction {
    /** For subclasses. */
    public UserFunction() {}

    /** Combines arrays of the datatype's base type. */
    public void call(Object inVec, Object inOutVec, int count, Datatype datatype) throws MPIException {
        throw new MPIException(getClass().getName() + " overrides neither of the call methods of UserFunction");
    }

    /** Combines buffers in native order. By default it passes their contents to the other method. */
    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype) throws MPIException {
        Element base = Datatype.map(datatype).base();
        Object right = Packing.toArray(inOut, base);
        call(Packing.toArray(in, base), right, count, datatype);
        Region.of(right).copyTo(0, Region.of(inOut), 0, inOut.capacity());
    }
}
