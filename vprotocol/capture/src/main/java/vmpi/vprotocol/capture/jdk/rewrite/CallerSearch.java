package vmpi.vprotocol.capture.jdk.rewrite;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/**
 * Finds the methods of a class that call certain others, by searching their code for the bytes of such a call. Parsing
 * it would be a large part of a rank's start. It may name a method too many, and never misses one.
 */
final class CallerSearch {
    private static final int METHOD_REFERENCE = 10;
    private static final int INTERFACE_METHOD_REFERENCE = 11;

    /** Offsets in a field or method, and in an attribute, as the class file format has them. */
    private static final int NAME = 2;

    private static final int DESCRIPTOR = 4;
    private static final int ATTRIBUTES = 6;
    private static final int LENGTH = 2;
    private static final int CONTENTS = 6;
    private static final int MAX_LOCALS = 8;
    private static final int CODE_LENGTH = 10;
    private static final int CODE = 14;

    interface Targets {
        boolean mayInclude(String name);

        boolean include(String owner, String name, String descriptor);
    }

    private final ClassReader reader;
    private final byte[] bytes;
    private final char[] buffer;
    private final BitSet references = new BitSet();
    private final Map<String, Integer> callers = new HashMap<>();

    private CallerSearch(ClassReader reader, byte[] bytes) {
        this.reader = reader;
        this.bytes = bytes;
        this.buffer = new char[reader.getMaxStringLength()];
    }

    /** Gives each caller's name and descriptor, with its number of local variables. */
    static Map<String, Integer> in(ClassReader reader, byte[] bytes, Targets targets) {
        CallerSearch search = new CallerSearch(reader, bytes);
        search.findReferences(targets);
        if (!search.references.isEmpty()) {
            int interfaces = reader.header + 3 * Short.BYTES;
            int fields = interfaces + Short.BYTES * (1 + reader.readUnsignedShort(interfaces));
            search.searchMembers(search.searchMembers(fields));
        }
        return search.callers;
    }

    private void findReferences(Targets targets) {
        for (int item = 1, count = reader.getItemCount(); item < count; item++) {
            int offset = reader.getItem(item);
            if (offset > 0
                    && (bytes[offset - 1] == METHOD_REFERENCE || bytes[offset - 1] == INTERFACE_METHOD_REFERENCE)) {
                int nameAndType = reader.getItem(reader.readUnsignedShort(offset + Short.BYTES));
                String name = reader.readUTF8(nameAndType, buffer);
                if (targets.mayInclude(name)
                        && targets.include(
                                reader.readClass(offset, buffer),
                                name,
                                reader.readUTF8(nameAndType + Short.BYTES, buffer))) {
                    references.set(item);
                }
            }
        }
    }

    /** Goes through the table of fields or of methods, and returns its end. */
    private int searchMembers(int table) {
        int offset = table + Short.BYTES;
        for (int members = reader.readUnsignedShort(table); members > 0; members--) {
            int member = offset;
            offset += ATTRIBUTES + Short.BYTES;
            for (int attributes = reader.readUnsignedShort(member + ATTRIBUTES); attributes > 0; attributes--) {
                if (reader.readUTF8(offset, buffer).equals("Code")
                        && hasCall(offset + CODE, reader.readInt(offset + CODE_LENGTH))) {
                    callers.put(
                            reader.readUTF8(member + NAME, buffer) + reader.readUTF8(member + DESCRIPTOR, buffer),
                            reader.readUnsignedShort(offset + MAX_LOCALS));
                }
                offset += CONTENTS + reader.readInt(offset + LENGTH);
            }
        }
        return offset;
    }

    private boolean hasCall(int code, int length) {
        for (int i = code; i < code + length - Short.BYTES; i++) {
            int opcode = bytes[i] & 0xFF;
            if (opcode >= Opcodes.INVOKEVIRTUAL
                    && opcode <= Opcodes.INVOKEINTERFACE
                    && references.get(reader.readUnsignedShort(i + 1))) {
                return true;
            }
        }
        return false;
    }
}
