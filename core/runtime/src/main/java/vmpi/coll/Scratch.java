package vmpi.coll;

import vmpi.datatype.Packing;
import vmpi.jit.DontInline;
import vmpi.memory.Element;
import vmpi.memory.Region;
import vmpi.memory.SpareMemory;

/** The views and the temporary memory of one schedule. They are reused, so a repeated collective allocates nothing. */
final class Scratch {
    /** Larger arrays are not kept from one collective to the next. */
    private static final long KEPT_BYTES = 32 << 20;

    /** By the code of their element type. */
    private final Shelf[] shelves = ArrayGrowth.of(new Shelf[0], Shelf::new);

    private Region[] views = {};
    private int viewsUsed;

    /** A bit for each shelf from which arrays have been taken. */
    private int shelvesInUse;

    /** Arrays of one element type. */
    private static final class Shelf implements SpareMemory {
        Region[] arrays = {};
        int used;

        Region take(long bytes, Element element) {
            if (used == arrays.length) {
                arrays = ArrayGrowth.of(arrays, Region::new);
            }
            Region array = arrays[used++];
            return array.length() < bytes ? array.wrapBuffer(Packing.newArray(element, bytes)) : array;
        }

        void reset() {
            while (used > 0) {
                if (arrays[--used].length() > KEPT_BYTES) {
                    arrays[used].clear();
                }
            }
        }
    }

    Region view() {
        if (viewsUsed == views.length) {
            views = ArrayGrowth.of(views, Region::new);
        }
        return views[viewsUsed++];
    }

    /** Memory with any contents. It is an array of {@code element}, for the sake of the reduction loops. */
    @DontInline
    Region allocate(long bytes, Element element) {
        Element stored = element.bytes() < Integer.BYTES ? Element.LONG : element;
        shelvesInUse |= 1 << stored.code();
        return view().wrap(shelves[stored.code()].take(bytes, stored))
                .narrow(0, bytes)
                .as(element);
    }

    /** Takes everything back, and lets go of the program's buffers. */
    void reset() {
        while (viewsUsed > 0) {
            views[--viewsUsed].clear();
        }
        for (; shelvesInUse != 0; shelvesInUse &= shelvesInUse - 1) {
            shelves[Integer.numberOfTrailingZeros(shelvesInUse)].reset();
        }
    }
}
