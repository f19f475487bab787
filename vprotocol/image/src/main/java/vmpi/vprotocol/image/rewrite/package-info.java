/**
 * All of images that reads or writes bytecode: it adds save points to the program's classes, says what a frame holds at a
 * call, and makes the methods that resume frames. Depends on the hooks and on capture.
 */
@NullMarked
package vmpi.vprotocol.image.rewrite;

import org.jspecify.annotations.NullMarked;
