/**
 * The engine that the logging protocols share: recording, replaying, divergence and checkpoints. Start with {@link
 * vmpi.vprotocol.replay.Execution}. A protocol plugs in through {@link vmpi.vprotocol.replay.LoggingPolicy}. The engine
 * owns no thread, clock or file. Depends on the store and on capture.
 */
@NullMarked
package vmpi.vprotocol.replay;

import org.jspecify.annotations.NullMarked;
