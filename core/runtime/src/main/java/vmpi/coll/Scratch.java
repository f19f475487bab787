package vmpi.coll;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import vmpi.datatype.Packing;
import vmpi.memory.Element;
import vmpi.memory.Region;

/** The views and the temporary memory of one schedule. They are reused, so a repeated collective allocates nothing. */
final class Scratch {
    /** Larger arrays are not kept from one collective to the next. */
    private static final long KEPT_BYTES = 32 << 20;

    private final List<Region> views = new ArrayList<>();
    private final Map<Element, Shelf> shelves = new EnumMap<>(Element.class);
    private final List<Shelf> inUse = new ArrayList<>();
    private int viewsUsed;

    /** Arrays of one element type. */
    private static final class Shelf {
        final List<Region> arrays = new ArrayList<>();
        int used;
    }

    Region view() {
        if (viewsUsed == views.size()) {
            views.add(new Region());
        }
        return views.get(viewsUsed++);
    }

    /** Memory with any contents. It is an array of {@code element}, for the sake of the reduction loops. */
    Region allocate(long bytes, Element element) {
        Element stored = element.bytes() < Integer.BYTES ? Element.LONG : element;
        Shelf shelf = shelves.get(stored);
        if (shelf == null) {
            shelf = new Shelf();
            shelves.put(stored, shelf);
        }
        if (shelf.used == 0) {
            inUse.add(shelf);
        }
        if (shelf.used == shelf.arrays.size()) {
            shelf.arrays.add(new Region());
        }
        Region array = shelf.arrays.get(shelf.used++);
        if (array.length() < bytes) {
            array.wrapBuffer(Packing.newArray(stored, bytes));
        }
        return view().wrap(array).narrow(0, bytes).as(element);
    }

    /** Takes everything back, and lets go of the program's buffers. */
    void reset() {
        while (viewsUsed > 0) {
            views.get(--viewsUsed).clear();
        }
        while (!inUse.isEmpty()) {
            Shelf shelf = inUse.remove(inUse.size() - 1);
            while (shelf.used > 0) {
                Region array = shelf.arrays.get(--shelf.used);
                if (array.length() > KEPT_BYTES) {
                    array.clear();
                }
            }
        }
    }
}
