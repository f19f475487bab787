/** Rewrites the program's classes, and a few of the JDK's, to call the hooks. */
@NullMarked
package vmpi.vprotocol.capture.rewrite;

import org.jspecify.annotations.NullMarked;
