package vmpi.control;

import java.util.function.Consumer;
import java.util.function.Function;

/** A rank's side of the rounds that {@code mpirun} holds. */
public final class LinkedSaveRounds implements SaveRounds {
    private final Consumer<Report> tell;
    private final Function<Report, Notice> ask;
    private volatile Runnable onCalled = () -> {};

    /** The number of the latest call; 0 once the rank has done its part. */
    private volatile int called;

    private int seen;
    private int answered;
    private boolean coversAllSeen;
    private boolean forcesAll;

    public LinkedSaveRounds(Consumer<Report> tell, Function<Report, Notice> ask) {
        this.tell = tell;
        this.ask = ask;
    }

    /** Is shown every notice as it comes, on any thread. Returns whether that answers nothing, and has been dealt with. */
    public boolean onNotice(Notice notice) {
        if (notice instanceof Notice.SaveCalled call) {
            called = call.call();
            onCalled.run();
            return true;
        }
        if (notice instanceof Notice.SaveOver) {
            called = 0;
        }
        return false;
    }

    @Override
    public void join(Runnable action) {
        onCalled = action;
        tell.accept(new Report.JoinsSaves());
    }

    @Override
    public boolean isCalled() {
        return called != 0;
    }

    @Override
    public long gather(boolean hasReceivedAllSeen) {
        if (ask.apply(new Report.AtSavePoint(hasReceivedAllSeen)) instanceof Notice.SaveNow now) {
            coversAllSeen = now.coversAllSeen();
            forcesAll = now.forcesAll();
            return now.agreed();
        }
        return GO_ON;
    }

    @Override
    public boolean coversAllSeen() {
        return coversAllSeen;
    }

    @Override
    public boolean forcesAll() {
        return forcesAll;
    }

    @Override
    public void callOthers() {
        tell.accept(new Report.WantsSaves());
    }

    @Override
    public void takeBack(long checkpoint) {
        tell.accept(new Report.SaveLost(checkpoint));
    }

    @Override
    public void finish(long checkpoint) {
        coversAllSeen = false;

        Notice unused = ask.apply(new Report.Saved(checkpoint));
    }

    /** A call is answered the second time that it is seen, so that a whole poll lies after it. */
    @Override
    public void onIdle(int awaitedPeer) {
        int call = called;
        if (call != answered) {
            if (call == seen) {
                answered = call;
                tell.accept(new Report.Waiting(call, awaitedPeer));
            }
            seen = call;
        }
    }
}
