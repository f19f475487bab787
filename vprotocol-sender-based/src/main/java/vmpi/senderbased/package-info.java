/**
 * The payload log and its replay: all that recovery needs for calls whose outcome does not depend on timing. It owns no
 * thread, clock or file. Depends on {@code vprotocol}.
 */
@NullMarked
package vmpi.senderbased;

import org.jspecify.annotations.NullMarked;
