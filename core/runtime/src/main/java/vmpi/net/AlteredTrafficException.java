package vmpi.net;

import java.io.IOException;

/** What has arrived is not what the other end has sent. Nothing more can be read from that connection. */
final class AlteredTrafficException extends IOException {
    private static final long serialVersionUID = 1;

    AlteredTrafficException() {
        super("its traffic has been altered on the way");
    }
}
