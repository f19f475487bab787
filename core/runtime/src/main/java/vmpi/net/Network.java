package vmpi.net;

import java.time.Duration;
import vmpi.mca.Setting;
import vmpi.mca.Settings;

/** How a rank finds the rest of its job over TCP. Any thread may call it. */
public interface Network {
    Setting<Duration> TIMEOUT =
            Setting.duration("mpi.host.timeout", "10s", "A host that stays silent for this long is lost.");

    Setting<Boolean> ENCRYPT = Setting.flag(
            "mpi.btl.tcp.encrypt",
            true,
            "Encrypt the messages between hosts. Commands, output, logs and checkpoints always are.");

    Secret secret();

    Settings settings();

    boolean spansHosts();

    /** Tells the name service where this process listens. */
    void publish(String address);

    /** Where that process listens; empty if it does not yet, or no longer. */
    String lookUp(int peer, int incarnation);

    /** The connection with that process has failed, after it had been made anew {@code breaks} times. */
    void broken(int peer, int incarnation, int breaks, String reason);

    /** The address of the daemon that now has a peer's logs. */
    String logServer(int peer);

    /** The address of the daemon that now keeps the copy of this rank's logs; empty if there is to be none. */
    String copyServer();

    /** That daemon now has a whole copy. */
    void copied(String server);

    /** That daemon has not answered for so long that its host, or this one, must be given up. */
    void unreachable(String server);

    /** {@code action} is run before this rank's output is shown, and when its copy moves. It returns once the copy is up to date. */
    void onCopyWanted(Runnable action);
}
