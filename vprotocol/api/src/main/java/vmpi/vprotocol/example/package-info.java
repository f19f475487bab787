/** The template for new protocols. Depends only on the public protocol interface. */
@NullMarked
package vmpi.vprotocol.example;

import org.jspecify.annotations.NullMarked;
