/**
 * Images: checkpoints of a program that knows nothing of them, with its stack and its heap. Start with {@link
 * vmpi.vprotocol.image.ProcessImages}. The engine decides when to save, and sees only {@link vmpi.vprotocol.image.Images}.
 * Depends on the store and on capture.
 */
@NullMarked
package vmpi.vprotocol.image;

import org.jspecify.annotations.NullMarked;
