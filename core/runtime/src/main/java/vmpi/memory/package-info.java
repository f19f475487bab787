/** Raw access to the program's buffers and to mapped files. Depends on {@code error} and Agrona. */
@NullMarked
package vmpi.memory;

import org.jspecify.annotations.NullMarked;
