package vmpi.node;

import java.util.List;
import java.util.stream.Stream;

/**
 * Where the JIT cuts the message path. Inlined whole, the path is compiled anew into every caller and for each branch
 * that a program first takes, and the compiler competes with the ranks for their cores for seconds.
 */
final class CompilerHints {
    static final List<String> NEVER_INLINED = List.of(
            "vmpi.btl.shm.RingWriter::link",
            "vmpi.coll.Blocks::uniform",
            "vmpi.coll.Collectives::*",
            "vmpi.coll.Schedule::add",
            "vmpi.coll.Schedule::end",
            "vmpi.coll.Schedule::runTagged",
            "vmpi.coll.Scratch::allocate",
            "vmpi.datatype.Access::view",
            "vmpi.op.Reducer::apply",
            "vmpi.pml.host.HostPml::*probe",
            "vmpi.pml.host.HostPml::*recv",
            "vmpi.pml.host.HostPml::*send",
            "vmpi.pml.host.HostPml::test*",
            "vmpi.pml.host.HostPml::wait*",
            "vmpi.pml.host.Incoming::grant",
            "vmpi.pml.host.Incoming::keep",
            "vmpi.pml.host.Incoming::matchWaiting",
            "vmpi.pml.host.Incoming::onData",
            "vmpi.pml.host.Incoming::onFragment",
            "vmpi.pml.host.Outgoing::control",
            "vmpi.pml.host.Outgoing::flush",
            "vmpi.pml.host.Outgoing::transmit",
            "vmpi.pml.host.Progress::poll",
            "vmpi.pml.host.Shortcut::receive",
            "vmpi.rank.Backoff::rest",
            "vmpi.vprotocol.store.JournalWriter::append",
            "vmpi.vprotocol.store.JournalWriter::drain");

    /** Inlined whole, an append takes the compiler 0.3 s and 20 MiB. A program's own Chronicle has another name. */
    private static final String CHRONICLE = "vmpi.shaded.net.openhft.*::*";

    private CompilerHints() {}

    static List<String> options() {
        Stream<String> methods = Stream.concat(NEVER_INLINED.stream(), Stream.of(CHRONICLE));
        return Stream.concat(Stream.of("quiet"), methods.map("dontinline,"::concat))
                .map("-XX:CompileCommand="::concat)
                .toList();
    }
}
