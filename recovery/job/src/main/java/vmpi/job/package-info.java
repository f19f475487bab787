/** What a job is, and what its folder says about it. {@code mpirun} writes this, and {@code vdump} reads it. */
@NullMarked
package vmpi.job;

import org.jspecify.annotations.NullMarked;
