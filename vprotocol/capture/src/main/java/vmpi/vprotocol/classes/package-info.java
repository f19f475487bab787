/** Notices that the program's class files have changed under a job. Depends on {@code log}. */
@NullMarked
package vmpi.vprotocol.classes;

import org.jspecify.annotations.NullMarked;
