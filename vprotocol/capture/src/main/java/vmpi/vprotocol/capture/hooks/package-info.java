/**
 * What rewritten classes call, the program's and the JDK's. These methods are public only so that any class can link to
 * them.
 */
@NullMarked
package vmpi.vprotocol.capture.hooks;

import org.jspecify.annotations.NullMarked;
