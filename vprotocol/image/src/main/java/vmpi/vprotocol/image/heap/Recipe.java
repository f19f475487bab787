package vmpi.vprotocol.image.heap;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import vmpi.jit.DontInline;

/** The values of {@link Adapter#recipeOf}, which are taken in the order in which they were given. */
public final class Recipe {
    private static final int TEXT = 0;
    private static final int NUMBER = 1;
    private static final int TYPE = 2;
    private static final int BYTES = 3;
    private static final int LIST = 4;

    private final Iterator<Object> values;
    private final int size;

    private Recipe(List<Object> values) {
        this.values = values.iterator();
        this.size = values.size();
    }

    @DontInline
    static void write(List<?> values, Output out) {
        out.writeInt(values.size());
        for (Object value : values) {
            if (value instanceof String text) {
                out.writeInt(TEXT).writeText(text);
            } else if (value instanceof Number number) {
                out.writeInt(NUMBER).writeLong(number.longValue());
            } else if (value instanceof Boolean flag) {
                out.writeInt(NUMBER).writeLong(flag ? 1 : 0);
            } else if (value instanceof Class<?> type) {
                write(ClassRecipes.of(type), out.writeInt(TYPE));
            } else if (value instanceof byte[] bytes) {
                out.writeInt(BYTES).writeBytes(bytes);
            } else {
                write((List<?>) value, out.writeInt(LIST));
            }
        }
    }

    static Recipe read(Input in) {
        List<Object> values = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            values.add(
                    switch (in.readInt()) {
                        case TEXT -> in.readText();
                        case NUMBER -> in.readLong();
                        case TYPE -> ClassRecipes.make(read(in));
                        case BYTES -> in.readBytes();
                        default -> read(in);
                    });
        }
        return new Recipe(values);
    }

    public boolean hasMore() {
        return values.hasNext();
    }

    public String text() {
        return (String) values.next();
    }

    public long number() {
        return (Long) values.next();
    }

    public int integer() {
        return (int) number();
    }

    public boolean flag() {
        return number() != 0;
    }

    public Class<?> type() {
        return (Class<?>) values.next();
    }

    public byte[] bytes() {
        return (byte[]) values.next();
    }

    public Recipe list() {
        return (Recipe) values.next();
    }

    /** The next value, which is a list of classes. */
    public Class<?>[] types() {
        Recipe list = list();
        Class<?>[] types = new Class<?>[list.size];
        Arrays.setAll(types, index -> list.type());
        return types;
    }
}
