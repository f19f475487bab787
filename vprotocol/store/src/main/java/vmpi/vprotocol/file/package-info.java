/** The store's interfaces on a local file system, with Chronicle Queue for the archives. Depends only on the store. */
@NullMarked
package vmpi.vprotocol.file;

import org.jspecify.annotations.NullMarked;
