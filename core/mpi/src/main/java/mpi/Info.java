package mpi;

import org.jspecify.annotations.Nullable;
import vmpi.comm.Environment;
import vmpi.error.ErrorClass;
import vmpi.handle.Hints;
import vmpi.process.ProcessRuntime;

/** Keys with values, both strings, in the order in which the keys were first set. vmpi keeps hints, and acts on none. */
public final class Info implements Freeable, Cloneable {
    private @Nullable Hints hints;

    /** An empty info. */
    public Info() throws MPIException {
        Calls.world();
        this.hints = new Hints();
    }

    Info(@Nullable Hints hints) {
        this.hints = hints;
    }

    /** The entries of an argument, for which a null info means none. */
    static Hints hints(@Nullable Info info) {
        return info == null || info.isNull() ? new Hints() : info.live();
    }

    /** Sets a key, of up to 35 characters, to a value of up to 255. */
    public void set(String key, String value) throws MPIException {
        Calls.run(world -> live().set(key, value));
    }

    /** The key's value, or null. */
    public @Nullable String get(String key) throws MPIException {
        return Calls.call(world -> live().get(key));
    }

    /** Removes a key that is set. */
    public void delete(String key) throws MPIException {
        Calls.run(world -> live().delete(key));
    }

    /** The number of keys. */
    public int size() throws MPIException {
        return Calls.call(world -> live().size());
    }

    /** The key with this index. */
    public String getKey(int i) throws MPIException {
        return Calls.call(world -> live().key(i));
    }

    /** A copy. */
    public Info dup() throws MPIException {
        return Calls.call(world -> new Info(live().copy()));
    }

    /** As {@link #dup}, but throws an unchecked exception. */
    @Override
    public Info clone() {
        return Calls.unchecked(this::dup);
    }

    @Override
    public void free() throws MPIException {
        Calls.run(world -> {
            live();
            if (equals(MPI.INFO_ENV)) {
                throw ErrorClass.INFO.error("INFO_ENV cannot be freed");
            }
            hints = null;
        });
    }

    /** Whether this is {@link MPI#INFO_NULL} or has been freed. */
    public boolean isNull() {
        return hints == null && !equals(MPI.INFO_ENV);
    }

    /** Few programs read {@code INFO_ENV}, so it is filled on first use. */
    private Hints live() {
        if (hints == null && equals(MPI.INFO_ENV)) {
            hints = Environment.hints(ProcessRuntime.current().world());
        }
        if (hints == null) {
            throw ErrorClass.INFO.error("the info is null or has been freed");
        }
        return hints;
    }
}
