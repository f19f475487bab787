package vmpi.control;

import java.util.function.LongSupplier;
import vmpi.name.Origin;

/** What a rank asks of the name service, and of the records that {@code mpirun} keeps for it.
 * A restarted rank may ask again, which has no further effect. */
public final class Registry {
    private final Uplink uplink;

    private final LongSupplier calls;

    Registry(Uplink uplink, LongSupplier calls) {
        this.uplink = uplink;
        this.calls = calls;
    }

    public Origin origin() {
        Notice.Descent descent = (Notice.Descent) uplink.ask(new Report.AskDescent());
        return new Origin(descent.firstPeer(), descent.size(), descent.program(), descent.parents(), descent.context());
    }

    /** The list of the class files that this rank's processes have loaded. */
    public Notice.Classes classes() {
        return (Notice.Classes) uplink.ask(new Report.AskClasses());
    }

    public void addClasses(String... lines) {
        uplink.tell(new Report.AddClasses(lines));
    }

    /** See {@link Report.Exchange}. Returns the value that the key had. */
    public String exchange(String key, String expected, String replacement) {
        return ((Notice.Exchanged) uplink.ask(new Report.Exchange(calls.getAsLong(), key, expected, replacement)))
                .previous();
    }

    public Notice.Spawned spawn(Report.Spawn request) {
        return (Notice.Spawned) uplink.ask(request);
    }
}
