/** Which hosts a job has, and which rank goes where. It only parses and computes, and starts nothing. */
@NullMarked
package vmpi.place;

import org.jspecify.annotations.NullMarked;
