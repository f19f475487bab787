/** The command {@code vdump}. It changes nothing in a job's folder, and its memory does not grow with the logs. */
@NullMarked
package vmpi.vdump;

import org.jspecify.annotations.NullMarked;
