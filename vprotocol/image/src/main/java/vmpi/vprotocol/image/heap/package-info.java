/**
 * Copies a graph of objects to bytes and back, field by field and with identity hashes. Start with {@link
 * vmpi.vprotocol.image.heap.Survey}. Which classes may be copied, and how, is decided above, by {@link
 * vmpi.vprotocol.image.heap.Adapter}s.
 */
@NullMarked
package vmpi.vprotocol.image.heap;

import org.jspecify.annotations.NullMarked;
