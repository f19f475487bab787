/** The logging and replay of choices: outcomes that depend on timing. Depends on {@code senderbased}. */
@NullMarked
package vmpi.pessimist;

import org.jspecify.annotations.NullMarked;
