package vmpi.mpj;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import vmpi.error.ErrorClass;

/**
 * A message of objects: one Java serialisation stream, and then padding. A probe must learn the number of objects from
 * the length alone, so the padding encodes it. The low five bits of the length give the bit length of that number, and
 * the bits above them its digits after the leading one. That costs less than 32 bytes for each object.
 */
final class Serial {
    private static final int WIDTH_BITS = 5;

    private Serial() {}

    static byte[] write(@Nullable Object[] objects) {
        if (objects.length == 0) {
            return new byte[0];
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            for (Object object : objects) {
                out.writeObject(object);
            }
        } catch (IOException e) {
            throw ErrorClass.TYPE.error("an object cannot be serialised: " + e);
        }
        long length = paddedLength(bytes.size(), objects.length);
        if (length > Integer.MAX_VALUE - Long.BYTES) {
            throw ErrorClass.COUNT.error(
                    objects.length + " objects take " + length + " bytes, which is more than one message holds");
        }
        return Arrays.copyOf(bytes.toByteArray(), (int) length);
    }

    static @Nullable Object[] read(byte[] message) {
        if (message.length == 0) {
            return new Object[0];
        }
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(message))) {
            @Nullable Object[] objects = new Object[objectsIn(message.length)];
            for (int i = 0; i < objects.length; i++) {
                objects[i] = in.readObject();
            }
            return objects;
        } catch (IOException | ClassNotFoundException e) {
            throw ErrorClass.TYPE.error("a message of " + message.length + " bytes cannot be read as objects: " + e);
        }
    }

    static long paddedLength(long streamBytes, int objects) {
        int width = Integer.SIZE - Integer.numberOfLeadingZeros(objects);
        long leadingOne = Integer.highestOneBit(objects);
        long code = (objects - leadingOne) << WIDTH_BITS | width;
        return streamBytes + Math.floorMod(code - streamBytes, leadingOne << WIDTH_BITS);
    }

    /** The padding of so many objects is shorter than this. */
    static long mostPadding(int objects) {
        return (long) Integer.highestOneBit(objects) << WIDTH_BITS;
    }

    static int objectsIn(long length) {
        long leadingOne = (1L << (length % (1 << WIDTH_BITS))) >> 1;
        return leadingOne == 0 ? 0 : (int) (leadingOne + (length >> WIDTH_BITS) % leadingOne);
    }
}
