package vmpi.control;

import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import vmpi.mca.Settings;
import vmpi.net.Network;
import vmpi.net.Secret;

/** The name service's part in a rank's TCP connections, and the thread that brings its copy up to date when asked. */
final class LaunchedNetwork implements Network {
    private final Uplink uplink;
    private final String secret;
    private final Settings settings;
    private volatile Notice.Layout layout;
    private volatile Runnable copier = () -> {};
    private @Nullable Executor background;

    LaunchedNetwork(Uplink uplink, Notice.Welcome welcome, Settings settings) {
        this.uplink = uplink;
        this.secret = welcome.secret();
        this.layout = welcome.layout();
        this.settings = settings;
    }

    @Override
    public Secret secret() {
        return new Secret(secret);
    }

    @Override
    public Settings settings() {
        return settings;
    }

    @Override
    public boolean spansHosts() {
        return layout.hosts().length > 0;
    }

    @Override
    public void publish(String address) {
        uplink.tell(new Report.Listening(address));
    }

    @Override
    public String lookUp(int peer, int incarnation) {
        return ((Notice.Address) uplink.ask(new Report.LookUp(peer, incarnation))).address();
    }

    @Override
    public void broken(int peer, int incarnation, int breaks, String reason) {
        uplink.tell(new Report.Broken(peer, incarnation, breaks, reason));
    }

    @Override
    public String logServer(int peer) {
        Notice.Layout known = layout;
        return known.servers()[known.hosts()[peer]];
    }

    @Override
    public String copyServer() {
        return layout.copyServer();
    }

    @Override
    public void copied(String server) {
        uplink.tell(new Report.Copied(server));
    }

    @Override
    public void unreachable(String server) {
        uplink.tell(new Report.Unreachable(server));
    }

    @Override
    public void onCopyWanted(Runnable action) {
        copier = action;
    }

    void stabilize() {
        copier.run();
    }

    void onLayout(Notice.Layout changed) {
        layout = changed;
        background().execute(this::stabilize);
    }

    void onStabilize() {
        background().execute(() -> {
            stabilize();
            uplink.tell(new Report.Stable());
        });
    }

    /**
     * Runs on another thread, since the link's own must stay free to receive the notice that ends a wait for a lost
     * host.
     */
    private Executor background() {
        if (background == null) {
            background = Executors.newSingleThreadExecutor(work -> {
                Thread thread = new Thread(work, "vmpi-copy");
                thread.setDaemon(true);
                return thread;
            });
        }
        return background;
    }
}
