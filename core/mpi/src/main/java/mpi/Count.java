package mpi;

import org.jspecify.annotations.Nullable;

/** A number of elements that may not fit an {@code int}. */
@SuppressWarnings("ComparableType") // Programs compiled for Open MPI link to compareTo(Object).
public final class Count implements Comparable<Object> {
    private long count;

    /** Holds {@code count}. */
    public Count(long count) {
        this.count = count;
    }

    /** The number. */
    public long getCount() {
        return count;
    }

    /** Changes the number. */
    public void setCount(long count) {
        this.count = count;
    }

    /** Whether {@code obj} is a count of the same number. */
    @Override
    public boolean equals(@Nullable Object obj) {
        return obj instanceof Count other && other.count == count;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(count);
    }

    /** Orders counts by their numbers, and puts a count before anything else. */
    @Override
    public int compareTo(@Nullable Object obj) {
        return obj instanceof Count other ? Long.compare(count, other.count) : -1;
    }
}
