/**
 * The byte transfer layer's interface: it moves fragments between peers, and knows no tag or communicator. Depends on
 * {@code mca} and {@code memory}.
 */
@NullMarked
package vmpi.btl;

import org.jspecify.annotations.NullMarked;
