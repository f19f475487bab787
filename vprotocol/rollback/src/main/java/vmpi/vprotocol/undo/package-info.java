/** What a restart of the whole job needs to put the program's files back, and doing that. Depends on {@code log}. */
@NullMarked
package vmpi.vprotocol.undo;

import org.jspecify.annotations.NullMarked;
