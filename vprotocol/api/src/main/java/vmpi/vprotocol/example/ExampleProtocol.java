package vmpi.vprotocol.example;

import vmpi.pml.Interposer;
import vmpi.pml.Pml;
import vmpi.vprotocol.ProtocolComponent;

/** Traces each call on standard error, and forwards it. It keeps no log, so a crash ends the job. */
public final class ExampleProtocol implements ProtocolComponent {
    @Override
    public String name() {
        return "example";
    }

    @Override
    public Pml open(Interposer.Below below) {
        String prefix = "vmpi: example: rank " + below.directory().self() + ": ";
        return new TracingPml(below.host(), call -> System.err.println(prefix + call));
    }
}
