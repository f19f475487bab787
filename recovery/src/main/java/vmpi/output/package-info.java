/** The ranks' standard output and error on their way to the user: whole lines, each once. */
@NullMarked
package vmpi.output;

import org.jspecify.annotations.NullMarked;
