package vmpi.name;

import java.util.EnumSet;
import java.util.Set;

/** A process's name, {@code cell.job.vpid}. A restart keeps the name. */
public record ProcessName(int cell, int job, int vpid) implements Comparable<ProcessName> {
    /** The parts of a name, most significant first. */
    public enum Field {
        CELL,
        JOB,
        VPID
    }

    public ProcessName {
        if (cell < 0 || job < 0 || vpid < 0) {
            throw new IllegalArgumentException("a name has no negative part: " + cell + "." + job + "." + vpid);
        }
    }

    /** Reads what {@link #toString} prints, or throws {@link IllegalArgumentException}. */
    public static ProcessName parse(String text) {
        String[] parts = text.split("\\.", -1);
        if (parts.length != 3) {
            throw new IllegalArgumentException("a name is cell.job.vpid, and this is \"" + text + "\"");
        }
        return new ProcessName(Integer.parseInt(parts[0]), Integer.parseInt(parts[1]), Integer.parseInt(parts[2]));
    }

    /** Compares the fields in {@code mask} alone. */
    public int compareTo(ProcessName other, Set<Field> mask) {
        for (Field field : Field.values()) {
            if (mask.contains(field) && get(field) != other.get(field)) {
                return Integer.compare(get(field), other.get(field));
            }
        }
        return 0;
    }

    @Override
    public int compareTo(ProcessName other) {
        return compareTo(other, EnumSet.allOf(Field.class));
    }

    @Override
    public String toString() {
        return cell + "." + job + "." + vpid;
    }

    private int get(Field field) {
        return switch (field) {
            case CELL -> cell;
            case JOB -> job;
            case VPID -> vpid;
        };
    }
}
