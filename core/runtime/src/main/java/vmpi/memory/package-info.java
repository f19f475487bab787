/** Raw access to the program's buffers, and file operations that every layer needs. Depends on {@code error} and Agrona. */
@NullMarked
package vmpi.memory;

import org.jspecify.annotations.NullMarked;
