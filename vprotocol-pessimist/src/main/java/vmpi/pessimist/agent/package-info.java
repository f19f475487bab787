/** Redirects the JDK's clocks and unseeded generators, in the program's classes, to the rank's capture. */
@NullMarked
package vmpi.pessimist.agent;

import org.jspecify.annotations.NullMarked;
