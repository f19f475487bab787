/**
 * Connects the engine to a process: opens its logs, installs the hooks, and offers the result to the V layer as a
 * protocol. Depends on the engine, on replication and on capture.
 */
@NullMarked
package vmpi.vprotocol.protection;

import org.jspecify.annotations.NullMarked;
