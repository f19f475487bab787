package vmpi.vprotocol.log;

import vmpi.vprotocol.store.DamagedLogException;

/** The PML calls that take a place in a rank's sequence of calls. The codes are stored. */
public enum Call {
    SEND(0, "send"),
    RECEIVE(1, "recv"),
    START(2, "start"),
    PROBE(3, "probe"),
    IPROBE(4, "iProbe"),
    CANCEL(5, "cancel"),
    WAIT(6, "wait"),
    TEST(7, "test"),
    WAIT_ALL(8, "waitAll"),
    TEST_ALL(9, "testAll"),
    WAIT_ANY(10, "waitAny"),
    TEST_ANY(11, "testAny"),
    WAIT_SOME(12, "waitSome"),
    TEST_SOME(13, "testSome"),
    PROGRESS(14, "progress"),
    ONCE(15, "once");

    private static final Call[] ALL = values();

    private final int code;
    private final String label;

    Call(int code, String label) {
        this.code = code;
        this.label = label;
    }

    static Call of(int code) {
        if (code < 0 || code >= ALL.length) {
            throw new DamagedLogException("an event names the unknown call " + code);
        }
        return ALL[code];
    }

    /** Whether such a call may find nothing, and leave no event that says so. */
    public boolean mayMiss() {
        return this == IPROBE
                || this == CANCEL
                || this == TEST
                || this == TEST_ALL
                || this == TEST_ANY
                || this == TEST_SOME;
    }

    public int code() {
        return code;
    }

    @Override
    public String toString() {
        return label;
    }
}
