/** What the program's rewritten classes call. They can reach it only through statics. */
@NullMarked
package vmpi.vprotocol.image.hooks;

import org.jspecify.annotations.NullMarked;
