/**
 * Makes the program's file operations happen once. Each result is logged, and a replay returns it and touches no file.
 * Nothing here knows how the JDK is hooked, so the simulator runs it too. Depends on {@code log} and {@code undo}.
 */
@NullMarked
package vmpi.vprotocol.capture.files;

import org.jspecify.annotations.NullMarked;
