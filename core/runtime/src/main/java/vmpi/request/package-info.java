/** Requests, and the one place where calls wait and background work advances. Depends on pml, handle and datatype. */
@NullMarked
package vmpi.request;

import org.jspecify.annotations.NullMarked;
