/**
 * What a rank stores, and in which formats: its ledger and its journals. Protocols write them, and tools read them.
 * Depends on {@code store}.
 */
@NullMarked
package vmpi.vprotocol.log;

import org.jspecify.annotations.NullMarked;
