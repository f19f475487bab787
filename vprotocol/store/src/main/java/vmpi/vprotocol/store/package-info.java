/**
 * Durable storage as the protocols see it: journals of checksummed records, and the mapped words that say how much of
 * them counts. It touches no file itself, but is handed a {@link vmpi.vprotocol.store.Disk}.
 */
@NullMarked
package vmpi.vprotocol.store;

import org.jspecify.annotations.NullMarked;
