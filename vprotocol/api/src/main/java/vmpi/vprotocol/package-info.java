/**
 * The V layer, which puts one protocol between the communicators and the host, and the interface that protocols
 * implement. Depends on the runtime's PML interfaces and on the packages below this one.
 */
@NullMarked
package vmpi.vprotocol;

import org.jspecify.annotations.NullMarked;
