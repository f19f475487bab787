/**
 * The engine that both logging protocols share: recording, replaying, divergence, checkpoints and trimming. It owns no
 * thread, clock or file. Depends on the store, on replication and on capture.
 */
@NullMarked
package vmpi.vprotocol.replay;

import org.jspecify.annotations.NullMarked;
