/** {@code mpirun}'s hosts: how they are reached, which rank runs where, and where its logs and their copy are. */
@NullMarked
package vmpi.cluster;

import org.jspecify.annotations.NullMarked;
