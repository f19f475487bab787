package mpi;

import vmpi.error.ErrorClass;
import vmpi.handle.Arguments;
import vmpi.handle.Constants;

/** Translates between this API's special values and the runtime's. */
final class Numbers {
    private Numbers() {}

    static int rankIn(int rank) {
        return switch (rank) {
            case MPI.ANY_SOURCE -> Constants.ANY_SOURCE;
            case MPI.PROC_NULL -> Constants.PROC_NULL;
            default -> (int) Arguments.notNegative(rank, ErrorClass.RANK, "the rank");
        };
    }

    static int tagIn(int tag) {
        return tag == MPI.ANY_TAG ? Constants.ANY_TAG : (int) Arguments.notNegative(tag, ErrorClass.TAG, "the tag");
    }

    /** A rank, a tag, an index or a count. The runtime's two wildcards are one number, as this API's are. */
    static int out(int value) {
        return switch (value) {
            case Constants.ANY_SOURCE -> MPI.ANY_SOURCE;
            case Constants.PROC_NULL -> MPI.PROC_NULL;
            case Constants.UNDEFINED -> MPI.UNDEFINED;
            default -> value;
        };
    }

    static int likeness(int comparison) {
        return switch (comparison) {
            case Constants.IDENT -> MPI.IDENT;
            case Constants.CONGRUENT -> MPI.CONGRUENT;
            case Constants.SIMILAR -> MPI.SIMILAR;
            default -> MPI.UNEQUAL;
        };
    }
}
