/**
 * Turns the JDK's own calls to the file system into operations of {@code capture.files}. Every library above {@code
 * java.io} and {@code java.nio} goes through those calls, so none needs to be known.
 */
@NullMarked
package vmpi.vprotocol.capture.jdk;

import org.jspecify.annotations.NullMarked;
