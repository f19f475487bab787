package vmpi.op;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import vmpi.datatype.Access;
import vmpi.datatype.Basic;
import vmpi.datatype.Packing;
import vmpi.datatype.TypeMap;
import vmpi.jit.DontInline;
import vmpi.memory.Element;
import vmpi.memory.Region;

/**
 * Applies operators. The JIT vectorises a loop only if both arrays have one type and one index, so other operands pass
 * through two small arrays that stay in the cache. It serves one thread at a time.
 */
public final class Reducer {
    private static final int CHUNK_BYTES = 4096;

    private final Map<Element, Stage> stages = new EnumMap<>(Element.class);

    /** Two arrays of one element type. */
    private static final class Stage {
        final Object left;
        final Object right;
        final Region leftView;
        final Region rightView;

        Stage(Element element) {
            left = Packing.newArray(element, CHUNK_BYTES);
            right = Packing.newArray(element, CHUNK_BYTES);
            leftView = Region.of(left);
            rightView = Region.of(right);
        }
    }

    /** Combines the items of two of the program's buffers. */
    public void reduceLocal(@Nullable Object in, @Nullable Object inOut, int count, TypeMap type, Operator operator) {
        operator.check(type);
        Region left = Access.READ.view(new Region(), in, count, type);
        Region right = Access.WRITE.view(new Region(), inOut, count, type);
        accumulate(operator, type, left.isContiguous() ? left : Packing.copyOf(left), right);
    }

    /** As {@link #apply}, but {@code inOut} need not be contiguous. */
    public void accumulate(Operator operator, TypeMap type, Region in, Region inOut) {
        Region packed = inOut.isContiguous() ? inOut : Packing.copyOf(inOut);
        apply(operator, type, in, packed);
        if (!inOut.isContiguous()) {
            packed.copyTo(0, inOut, 0, packed.length());
        }
    }

    /** Stores {@code in op inOut} in {@code inOut}. Both are contiguous, and hold the same number of packed items. */
    @DontInline
    public void apply(Operator operator, TypeMap type, Region in, Region inOut) {
        if (in.length() != inOut.length() || !in.isContiguous() || !inOut.isContiguous()) {
            throw new IllegalArgumentException("operands of " + in.length() + " and " + inOut.length() + " bytes");
        }
        if (in.length() == 0) {
            return;
        }
        if (operator instanceof UserOperator user) {
            user.apply(type, in, inOut);
        } else {
            applyBuiltin((Builtin) operator, requireNonNull(type.leaf()), in, inOut);
        }
    }

    private void applyBuiltin(Builtin operator, Basic leaf, Region in, Region inOut) {
        if (leaf.shape() == Basic.Shape.PAIR) {
            Compounds.locate(operator == Builtin.MAXLOC, leaf, in, inOut);
        } else if (leaf.shape() == Basic.Shape.COMPLEX && operator == Builtin.PROD) {
            Compounds.multiply(leaf.value(), in, inOut);
        } else if (leaf.value().bytes() < Integer.BYTES) {
            applyWidened(operator, leaf.value(), in, inOut);
        } else {
            applyVectors(operator, leaf.value(), in, inOut);
        }
    }

    private void applyVectors(Builtin operator, Element element, Region in, Region inOut) {
        Stage stage = stage(element);
        Object left = in.base();
        Object right = inOut.base();
        long skipped = in.offset() - stage.leftView.offset();
        int shift = Integer.numberOfTrailingZeros(element.bytes());
        if (left != null
                && right != null
                && left.getClass() == stage.left.getClass()
                && right.getClass() == left.getClass()
                && in.offset() == inOut.offset()
                && skipped >> shift << shift == skipped) {
            Loops.run(operator, left, right, (int) (skipped >> shift), (int) ((skipped + in.length()) >> shift));
            return;
        }
        for (long done = 0; done < in.length(); done += CHUNK_BYTES) {
            long bytes = Math.min(CHUNK_BYTES, in.length() - done);
            in.copyTo(done, stage.leftView, 0, bytes);
            inOut.copyTo(done, stage.rightView, 0, bytes);
            Loops.run(operator, stage.left, stage.right, 0, (int) (bytes >> shift));
            stage.rightView.copyTo(0, inOut, done, bytes);
        }
    }

    /** Types narrower than {@code int} use its loops. Only {@code short} is signed. */
    private void applyWidened(Builtin operator, Element element, Region in, Region inOut) {
        Stage stage = stage(Element.INT);
        int[] left = (int[]) stage.left;
        int[] right = (int[]) stage.right;
        int width = element.bytes();
        for (long done = 0; done < in.length(); done += (long) left.length * width) {
            int count = (int) Math.min(left.length, (in.length() - done) / width);
            for (int i = 0; i < count; i++) {
                left[i] = (int) Scalars.integer(element, in, done + (long) i * width);
                right[i] = (int) Scalars.integer(element, inOut, done + (long) i * width);
            }
            Loops.run(operator, left, right, 0, count);
            for (int i = 0; i < count; i++) {
                Scalars.putNarrow(element, inOut, done + (long) i * width, right[i]);
            }
        }
    }

    private Stage stage(Element element) {
        Stage stage = stages.get(element);
        if (stage == null) {
            stage = new Stage(element);
            stages.put(element, stage);
        }
        return stage;
    }
}
