/** Components and their settings. Depends on nothing. */
@NullMarked
package vmpi.mca;

import org.jspecify.annotations.NullMarked;
