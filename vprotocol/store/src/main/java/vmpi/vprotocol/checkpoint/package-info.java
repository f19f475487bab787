/** Checkpoints on disk: their format, and which of them a rank has. Depends on the store and the logs. */
@NullMarked
package vmpi.vprotocol.checkpoint;

import org.jspecify.annotations.NullMarked;
