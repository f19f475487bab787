/** The store's interfaces on a local file system, with Chronicle Queue for the archives. Depends on the store alone. */
@NullMarked
package vmpi.vprotocol.file;

import org.jspecify.annotations.NullMarked;
