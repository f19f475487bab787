/**
 * The transport between ranks on one host: one ring in shared memory per directed pair of incarnations, made on first
 * use. Depends on {@code btl}.
 */
@NullMarked
package vmpi.btl.shm;

import org.jspecify.annotations.NullMarked;
