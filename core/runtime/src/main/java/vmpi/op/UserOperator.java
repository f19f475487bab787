package vmpi.op;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import vmpi.datatype.Access;
import vmpi.datatype.Packing;
import vmpi.datatype.TypeMap;
import vmpi.memory.Element;
import vmpi.memory.Region;

/** A program's own operator, which sees its operands laid out as their datatype says. */
public record UserOperator(Function function, boolean isCommutative) implements Operator {
    /** The program's code. It reports a failure as an {@link MpiError}. */
    public interface Function {
        /** Stores {@code in op inOut} in {@code inOut}. Both are in native order, with the first item at index 0. */
        void call(ByteBuffer in, ByteBuffer inOut, int count);
    }

    @Override
    public void check(TypeMap type) {
        type.usable();
    }

    void apply(TypeMap type, Region in, Region inOut) {
        int count = (int) (in.length() / type.size());
        ByteBuffer right = unpacked(inOut, count, type);
        function.call(unpacked(in, count, type), right, count);
        Access.READ.view(new Region(), right, count, type).copyTo(0, inOut, 0, inOut.length());
    }

    private static ByteBuffer unpacked(Region packed, int count, TypeMap type) {
        byte[] bytes = (byte[]) Packing.newArray(Element.BYTE, Math.max(type.end(count), count * type.extent()));
        packed.copyTo(0, Access.WRITE.view(new Region(), bytes, count, type), 0, packed.length());
        return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    }
}
