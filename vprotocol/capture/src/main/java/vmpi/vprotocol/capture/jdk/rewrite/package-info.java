/** Rewrites the JDK's file classes so that they call {@code capture.jdk}, and sets that up before {@code main}. */
@NullMarked
package vmpi.vprotocol.capture.jdk.rewrite;

import org.jspecify.annotations.NullMarked;
