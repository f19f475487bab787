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

    /** A bit for the code of each call that {@link #mayMiss}. */
    private static final int MISSING = 1 << IPROBE.code
            | 1 << CANCEL.code
            | 1 << TEST.code
            | 1 << TEST_ALL.code
            | 1 << TEST_ANY.code
            | 1 << TEST_SOME.code;

    private final int code;
    private final String label;

    Call(int code, String label) {
        this.code = code;
        this.label = label;
    }

    public static Call of(int code) {
        if (code < 0 || code >= ALL.length) {
            throw new DamagedLogException("an event names the unknown call " + code);
        }
        return ALL[code];
    }

    /** Whether a call with this code may find nothing, and leave no event that says so. */
    public static boolean mayMiss(int code) {
        return (MISSING >>> code & 1) != 0;
    }

    public int code() {
        return code;
    }

    @Override
    public String toString() {
        return label;
    }
}
