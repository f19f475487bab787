/**
 * The ranks' standard output and error on their way to the user: whole lines, each once, and of one execution.
 * {@link vmpi.output.JobOutput} is the way in. Only {@code StandardStreams}, {@code ChannelFile} and {@code FolderOutputStore}
 * do I/O, so the simulator runs all the rest.
 */
@NullMarked
package vmpi.output;

import org.jspecify.annotations.NullMarked;
