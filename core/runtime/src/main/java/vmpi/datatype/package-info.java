/** Datatypes, and the checked views of a program's buffers that they give. Depends on memory and error. */
@NullMarked
package vmpi.datatype;

import org.jspecify.annotations.NullMarked;
