/** Which hosts a job has, and which rank goes where. It reads text and does sums, and starts nothing. */
@NullMarked
package vmpi.place;

import org.jspecify.annotations.NullMarked;
