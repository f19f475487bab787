/**
 * Logs across hosts: reading a peer's, and keeping a copy of one's own. A copy always equals a state in which a kill could
 * have left the original, so a rank starts from it as from its own. It is handed streams, and knows no socket.
 */
@NullMarked
package vmpi.vprotocol.copy;

import org.jspecify.annotations.NullMarked;
