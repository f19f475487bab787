package vmpi.comm;

import vmpi.pml.SendMode;

/** MPI's send modes. A ready send is a standard one. */
public enum Mode {
    STANDARD,
    SYNCHRONOUS,
    BUFFERED;

    SendMode ofPml() {
        return this == SYNCHRONOUS ? SendMode.SYNCHRONOUS : SendMode.STANDARD;
    }
}
