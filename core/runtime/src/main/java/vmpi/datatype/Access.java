package vmpi.datatype;

import org.jspecify.annotations.Nullable;
import vmpi.error.ErrorClass;
import vmpi.jit.DontInline;
import vmpi.memory.Region;

/**
 * What a call does with a buffer. Every view of a program's memory is made here, and lies within its buffer, or
 * below a slice within its parent. A buffer is a primitive array, an NIO buffer or a {@link Region}. One that has a layout of its own is viewed whole.
 */
public enum Access {
    READ,
    /** Writes all the items. */
    WRITE,
    /** Writes what arrives. The count may exceed the buffer, and the view is then of as much as fits. */
    RECEIVE;

    /** Points {@code view} at the first {@code count} items of {@code buffer}, and returns it. */
    @DontInline
    public Region view(Region view, @Nullable Object buffer, long count, TypeMap type) {
        return view(view, buffer, 0, count, type);
    }

    /** Points {@code view} at {@code count} items whose origin is {@code origin} bytes into {@code buffer}. */
    @DontInline
    public Region view(Region view, @Nullable Object buffer, long origin, long count, TypeMap type) {
        long bytes = type.bytes(count);
        if (bytes == 0) {
            return view.clear();
        }
        long capacity = (buffer instanceof Region region ? view.wrap(region) : view.wrapBuffer(buffer)).length();
        if (this != READ && view.isReadOnly()) {
            throw ErrorClass.BUFFER.error("the buffer is read-only, and this call writes to it");
        }
        if (!view.isContiguous()) {
            return view;
        }
        long first = origin + type.trueLowerBound();
        if (type.isDense() && first >= 0 && first + bytes <= capacity) {
            return view.narrow(first, bytes).as(type.base());
        }
        boolean reachesBack = origin + type.start(count) < 0;
        return pick(view, reachesBack ? origin + view.extendToParent() : origin, count, type);
    }

    /** Narrows the view of a whole buffer to items that have gaps, or that do not all fit. */
    private Region pick(Region view, long origin, long count, TypeMap type) {
        long capacity = view.length();
        long bytes = type.bytes(count);
        if (origin + type.start(count) < 0) {
            throw ErrorClass.BUFFER.error(
                    "the data starts " + -(origin + type.start(count)) + " bytes before the buffer does");
        }
        if (origin + type.end(count) > capacity) {
            if (this != RECEIVE) {
                throw ErrorClass.COUNT.error("a count of " + count + (origin == 0 ? "" : " from byte " + origin)
                        + " needs " + (origin + type.end(count)) + " bytes, but the buffer holds " + capacity);
            }
            bytes = fitting(type, capacity - origin);
        }
        if (bytes == 0) {
            return view.clear();
        }
        if (type.isDense() || (count == 1 && type.strips.isOneRun())) {
            return view.narrow(origin + type.trueLowerBound(), bytes).as(type.base());
        }
        return view.spread(type.strips, origin, bytes).as(type.base());
    }

    /** The number of packed bytes before the first that lies at or past {@code limit}, which some byte does. */
    private static long fitting(TypeMap type, long limit) {
        long position = type.end(1) > limit ? 0 : ((limit - type.end(1)) / type.extent() + 1) * type.size();
        while (true) {
            long room = Math.max(0, limit - type.offsetOf(position));
            long run = type.runFrom(position);
            if (room < run) {
                return position + room;
            }
            position += run;
        }
    }
}
