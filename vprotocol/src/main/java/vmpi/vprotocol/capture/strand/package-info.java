/** Clock readings and random numbers that a replacement gets again. It knows nothing of MPI's calls or of bytecode. */
@NullMarked
package vmpi.vprotocol.capture.strand;

import org.jspecify.annotations.NullMarked;
