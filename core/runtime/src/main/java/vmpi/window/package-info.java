/**
 * One-sided communication. An origin sends commands, and the target serves them one at a time in the background of its
 * own MPI calls. A window's memory therefore changes only at steps that a protocol has seen, and a replay repeats them.
 * Depends on comm and what that depends on.
 */
@NullMarked
package vmpi.window;

import org.jspecify.annotations.NullMarked;
