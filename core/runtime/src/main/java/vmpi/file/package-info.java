/**
 * Parallel files. Every effect on the file system, and every answer from it, goes through {@link vmpi.pml.Pml#once}, so
 * a replay writes nothing again and reads what it read before. Depends on comm and what that depends on.
 */
@NullMarked
package vmpi.file;

import org.jspecify.annotations.NullMarked;
