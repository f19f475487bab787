/**
 * The logging and replay of choices, which are outcomes that depend on timing, and of the order of threads; and the
 * protocol built on them. Depends on the engine, and on {@code senderbased} for the payload log.
 */
@NullMarked
package vmpi.pessimist;

import org.jspecify.annotations.NullMarked;
