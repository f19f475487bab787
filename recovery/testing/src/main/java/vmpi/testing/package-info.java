/** The public API with which a test starts a job, kills its ranks and reads its output. It needs no test framework. */
@NullMarked
package vmpi.testing;

import org.jspecify.annotations.NullMarked;
