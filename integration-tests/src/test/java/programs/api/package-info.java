/** A program that checks every member of Open MPI's API on four ranks, a chapter to a class. */
@NullMarked
package programs.api;

import org.jspecify.annotations.NullMarked;
