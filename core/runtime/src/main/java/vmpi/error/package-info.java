/** The errors that every layer raises. Depends on nothing. */
@NullMarked
package vmpi.error;

import org.jspecify.annotations.NullMarked;
