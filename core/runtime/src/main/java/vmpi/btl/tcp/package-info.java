/** The transport over TCP: one connection for each pair of processes that talk, made on first use. */
@NullMarked
package vmpi.btl.tcp;

import org.jspecify.annotations.NullMarked;
