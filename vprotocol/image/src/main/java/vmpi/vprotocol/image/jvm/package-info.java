/** Access to the JVM's and the JDK's private parts, and the exception that postpones a save. All of images may use it. */
@NullMarked
package vmpi.vprotocol.image.jvm;

import org.jspecify.annotations.NullMarked;
