/** Questions about all of a job's logs at once, for whoever restarts its ranks or inspects it. */
@NullMarked
package vmpi.vprotocol.job;

import org.jspecify.annotations.NullMarked;
