/**
 * The payload log, its trimming, the reading of peers' logs, and the protocol that logs no choices. It owns no thread,
 * clock or file. Depends on the engine.
 */
@NullMarked
package vmpi.senderbased;

import org.jspecify.annotations.NullMarked;
