package mpi;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;
import vmpi.datatype.TypeBuilder;
import vmpi.datatype.TypeMap;
import vmpi.memory.Element;

/**
 * Describes a record in a byte buffer. A subclass adds its fields in its initialisers and keeps their offsets, and its
 * {@link Data} reads and writes them. No padding comes between fields; the extent is padded as in C.
 */
@SuppressWarnings("TypeParameterUnusedInFormals") // The signatures are Open MPI's.
public abstract class Struct {
    private final TypeBuilder fields = new TypeBuilder(Element.BYTE);
    private int end;
    private @Nullable Datatype type;

    /** A record with no field yet. */
    public Struct() {}

    /** Returns a new accessor for this kind of record. */
    protected abstract Data newData();

    /** The committed datatype of the record. No field can be added afterwards. */
    public Datatype getType() throws MPIException {
        Calls.world();
        return type();
    }

    /** The distance from one record to the next, in bytes. */
    public int getExtent() throws MPIException {
        Calls.world();
        return extent();
    }

    /** An accessor for the first record of a buffer. */
    public <T extends Struct.Data> T getData(ByteBuffer buffer) throws MPIException {
        return getData(buffer, 0);
    }

    /** An accessor for the record with this index. It reads and writes in native order. */
    @SuppressWarnings("unchecked")
    public <T extends Struct.Data> T getData(ByteBuffer buffer, int index) throws MPIException {
        Calls.world();
        return (T)
                dataAt(buffer.duplicate().clear().order(ByteOrder.nativeOrder()), Math.multiplyExact(index, extent()));
    }

    /** An accessor for the first record of an array. */
    public <T extends Struct.Data> T getData(byte[] array) throws MPIException {
        return getData(array, 0);
    }

    /** An accessor for the record with this index. */
    public <T extends Struct.Data> T getData(byte[] array, int index) throws MPIException {
        return getData(ByteBuffer.wrap(array), index);
    }

    /** Puts the next field at this offset, which must not lie before the end of the last. */
    public Struct setOffset(int offset) {
        if (offset < end) {
            throw new IllegalArgumentException(
                    "offset " + offset + " lies within the " + end + " bytes of the fields so far");
        }
        end = offset;
        return this;
    }

    /** Adds one {@code byte}, and returns its offset. */
    public int addByte() {
        return addByte(1);
    }

    /** Adds an array of {@code byte}, and returns its offset. */
    public int addByte(int length) {
        return add(Datatype.map(MPI.BYTE), length);
    }

    /** Adds one {@code char}, and returns its offset. */
    public int addChar() {
        return addChar(1);
    }

    /** Adds an array of {@code char}, and returns its offset. */
    public int addChar(int length) {
        return add(Datatype.map(MPI.CHAR), length);
    }

    /** Adds one {@code short}, and returns its offset. */
    public int addShort() {
        return addShort(1);
    }

    /** Adds an array of {@code short}, and returns its offset. */
    public int addShort(int length) {
        return add(Datatype.map(MPI.SHORT), length);
    }

    /** Adds one {@code int}, and returns its offset. */
    public int addInt() {
        return addInt(1);
    }

    /** Adds an array of {@code int}, and returns its offset. */
    public int addInt(int length) {
        return add(Datatype.map(MPI.INT), length);
    }

    /** Adds one {@code long}, and returns its offset. */
    public int addLong() {
        return addLong(1);
    }

    /** Adds an array of {@code long}, and returns its offset. */
    public int addLong(int length) {
        return add(Datatype.map(MPI.LONG), length);
    }

    /** Adds one {@code float}, and returns its offset. */
    public int addFloat() {
        return addFloat(1);
    }

    /** Adds an array of {@code float}, and returns its offset. */
    public int addFloat(int length) {
        return add(Datatype.map(MPI.FLOAT), length);
    }

    /** Adds one {@code double}, and returns its offset. */
    public int addDouble() {
        return addDouble(1);
    }

    /** Adds an array of {@code double}, and returns its offset. */
    public int addDouble(int length) {
        return add(Datatype.map(MPI.DOUBLE), length);
    }

    /** Adds one record, and returns its offset. */
    public int addStruct(Struct struct) throws MPIException {
        return addStruct(struct, 1);
    }

    /** Adds an array of records, and returns its offset. */
    public int addStruct(Struct struct, int length) throws MPIException {
        return addData(struct.getType(), length);
    }

    /** Adds one item of any type, and returns its offset. */
    public int addData(Datatype type) throws MPIException {
        return addData(type, 1);
    }

    /** Adds an array of any type, and returns its offset. */
    public int addData(Datatype type, int length) throws MPIException {
        return Calls.call(world -> add(Datatype.map(type), length));
    }

    /** Gives a pair's record its predefined type, which the locating operators know. */
    final synchronized void standFor(Datatype predefined) {
        type = predefined;
    }

    private int add(TypeMap field, int length) {
        if (type != null) {
            throw new IllegalStateException("the struct's datatype has been made, so no field can be added");
        }
        int offset = end;
        fields.add(field, offset, length);
        end = Math.toIntExact(offset + field.displacement(length));
        return offset;
    }

    private synchronized Datatype type() {
        if (type == null) {
            type = new Datatype(fields.build().commit());
        }
        return type;
    }

    private int extent() {
        return Math.toIntExact(Datatype.map(type()).extent());
    }

    private Data dataAt(ByteBuffer buffer, int offset) {
        Data data = newData();
        data.buffer = buffer;
        data.offset = offset;
        return data;
    }

    /** Reads and writes one record. A {@code field} is the offset that adding it returned. */
    public abstract class Data {
        private ByteBuffer buffer = ByteBuffer.allocate(0);
        private int offset;

        /** For subclasses, whose instances {@link Struct#getData} points at a record. */
        public Data() {}

        /** The buffer from this record on, as a view that can be sent or received into. */
        public ByteBuffer getBuffer() {
            return from(0);
        }

        /** The buffer from a field on. */
        protected ByteBuffer getBuffer(Datatype type, int field) {
            return from(field);
        }

        /** The buffer from an item of an array field on. */
        protected ByteBuffer getBuffer(Datatype type, int field, int index) throws MPIException {
            long displacement = Calls.call(world -> Datatype.map(type).defined().displacement(index));
            return from(Math.toIntExact(field + displacement));
        }

        /** An accessor for a field that is a record. */
        protected <S extends Struct, D extends Struct.Data> D getData(S struct, int field) {
            return getData(struct, field, 0);
        }

        /** An accessor for one record of an array field. */
        @SuppressWarnings("unchecked")
        protected <S extends Struct, D extends Struct.Data> D getData(S struct, int field, int index) {
            Struct inner = struct;
            return (D) inner.dataAt(buffer, offset + field + index * inner.extent());
        }

        /** Reads a field. */
        protected byte getByte(int field) {
            return getByte(field, 0);
        }

        /** Reads an element of an array field. */
        protected byte getByte(int field, int index) {
            return buffer.get(offset + field + index);
        }

        /** Writes a field. */
        protected void putByte(int field, byte v) {
            putByte(field, 0, v);
        }

        /** Writes an element of an array field. */
        protected void putByte(int field, int index, byte v) {
            buffer.put(offset + field + index, v);
        }

        /** Reads a field. */
        protected char getChar(int field) {
            return getChar(field, 0);
        }

        /** Reads an element of an array field. */
        protected char getChar(int field, int index) {
            return buffer.getChar(offset + field + index * Character.BYTES);
        }

        /** Writes a field. */
        protected void putChar(int field, char v) {
            putChar(field, 0, v);
        }

        /** Writes an element of an array field. */
        protected void putChar(int field, int index, char v) {
            buffer.putChar(offset + field + index * Character.BYTES, v);
        }

        /** Reads a field. */
        protected short getShort(int field) {
            return getShort(field, 0);
        }

        /** Reads an element of an array field. */
        protected short getShort(int field, int index) {
            return buffer.getShort(offset + field + index * Short.BYTES);
        }

        /** Writes a field. */
        protected void putShort(int field, short v) {
            putShort(field, 0, v);
        }

        /** Writes an element of an array field. */
        protected void putShort(int field, int index, short v) {
            buffer.putShort(offset + field + index * Short.BYTES, v);
        }

        /** Reads a field. */
        protected int getInt(int field) {
            return getInt(field, 0);
        }

        /** Reads an element of an array field. */
        protected int getInt(int field, int index) {
            return buffer.getInt(offset + field + index * Integer.BYTES);
        }

        /** Writes a field. */
        protected void putInt(int field, int v) {
            putInt(field, 0, v);
        }

        /** Writes an element of an array field. */
        protected void putInt(int field, int index, int v) {
            buffer.putInt(offset + field + index * Integer.BYTES, v);
        }

        /** Reads a field. */
        protected long getLong(int field) {
            return getLong(field, 0);
        }

        /** Reads an element of an array field. */
        protected long getLong(int field, int index) {
            return buffer.getLong(offset + field + index * Long.BYTES);
        }

        /** Writes a field. */
        protected void putLong(int field, long v) {
            putLong(field, 0, v);
        }

        /** Writes an element of an array field. */
        protected void putLong(int field, int index, long v) {
            buffer.putLong(offset + field + index * Long.BYTES, v);
        }

        /** Reads a field. */
        protected float getFloat(int field) {
            return getFloat(field, 0);
        }

        /** Reads an element of an array field. */
        protected float getFloat(int field, int index) {
            return buffer.getFloat(offset + field + index * Float.BYTES);
        }

        /** Writes a field. */
        protected void putFloat(int field, float v) {
            putFloat(field, 0, v);
        }

        /** Writes an element of an array field. */
        protected void putFloat(int field, int index, float v) {
            buffer.putFloat(offset + field + index * Float.BYTES, v);
        }

        /** Reads a field. */
        protected double getDouble(int field) {
            return getDouble(field, 0);
        }

        /** Reads an element of an array field. */
        protected double getDouble(int field, int index) {
            return buffer.getDouble(offset + field + index * Double.BYTES);
        }

        /** Writes a field. */
        protected void putDouble(int field, double v) {
            putDouble(field, 0, v);
        }

        /** Writes an element of an array field. */
        protected void putDouble(int field, int index, double v) {
            buffer.putDouble(offset + field + index * Double.BYTES, v);
        }

        private ByteBuffer from(int field) {
            return MPI.slice(buffer, offset + field);
        }
    }
}
