package vmpi.coll;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import vmpi.datatype.Access;
import vmpi.datatype.TypeMap;
import vmpi.error.ErrorClass;
import vmpi.error.MpiError;
import vmpi.jit.DontInline;
import vmpi.memory.Element;
import vmpi.memory.Region;
import vmpi.op.Builtin;
import vmpi.op.Operator;
import vmpi.op.UserOperator;
import vmpi.pml.Envelope;
import vmpi.pml.PmlRequest;
import vmpi.pml.SendMode;
import vmpi.request.Engine;
import vmpi.request.Task;
import vmpi.request.Transfer;

/**
 * One rank's part in one collective: a list of steps, taken in order. Sends and receives only begin, and {@link #await}
 * ends a round by waiting for them all. A round is fastest with its sends first, since others wait for those. A schedule
 * is used once, by {@link #run} or {@link #start}. After an error it goes on to its end, so that the other ranks are not left waiting.
 *
 * <p>A schedule that is known to be for {@link #run} takes its steps as they are added, and lists none, up to the first
 * that needs a request.
 */
public final class Schedule implements Task {
    private enum Kind {
        SEND,
        RECEIVE,
        AWAIT,
        COPY,
        REDUCE,
        ACTION
    }

    private static final Region NOTHING = new Region();
    private static final int UNTAGGED = -1;

    private static final class Step {
        Kind kind = Kind.AWAIT;
        Region from = NOTHING;
        Region to = NOTHING;
        int peer;

        @Nullable
        Runnable action;

        @Nullable
        PmlRequest request;

        /** Stores only what has changed, so a repeated collective pays for no garbage collector barrier. */
        @SuppressWarnings("ReferenceEquality")
        void set(Kind newKind, Region newFrom, Region newTo, int newPeer) {
            if (kind != newKind || from != newFrom || to != newTo) {
                kind = newKind;
                from = newFrom;
                to = newTo;
            }
            peer = newPeer;
        }
    }

    final Blocks outgoing = new Blocks(this);
    final Blocks incoming = new Blocks(this);
    final Blocks pieces = new Blocks(this);

    private final Schedules home;
    private final Engine engine;
    private final Scratch scratch = new Scratch();
    private Step[] steps = {};
    private final Envelope envelope = new Envelope();
    private Channel channel;
    private Operator operator = Builtin.NO_OP;
    private TypeMap type = TypeMap.NULL;
    private int length;
    private int tag = UNTAGGED;
    private boolean direct;

    /** The next step to take, and the first whose request may be incomplete. */
    private int next;

    private int oldest;
    private @Nullable MpiError failure;
    private @Nullable Transfer transfer;

    Schedule(Schedules home, Channel channel) {
        this.home = home;
        this.engine = home.engine;
        this.channel = channel;
    }

    /** Takes all the steps, and returns when they are done. */
    public void run() {
        runTagged(tag());
    }

    /** As {@link #run}, for a call that only some members of the communicator make. */
    public void runWithTag(int programTag) {
        runTagged(Channel.ownTag(programTag));
    }

    /** Takes the steps in the background. */
    @DontInline
    public Transfer start() {
        Transfer started = Started.take(home.transfers, channel);
        transfer = started;
        tag = channel.nextTag();
        await();
        if (proceedInBackground()) {
            engine.add(this);
        }
        return started;
    }

    /** Runs {@code action} once the steps so far are done. It must not block. */
    public Schedule then(Runnable action) {
        await();
        add(Kind.ACTION, NOTHING, NOTHING, 0).action = action;
        return this;
    }

    @Override
    public boolean callsTheProgram() {
        for (int i = next; i < length; i++) {
            if (steps[i].kind == Kind.ACTION || (steps[i].kind == Kind.REDUCE && operator instanceof UserOperator)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public PmlRequest awaited() {
        return requireNonNull(steps[oldest].request);
    }

    @Override
    public boolean advance() {
        Step step = steps[oldest];
        PmlRequest request = awaited();
        step.request = null;
        check(step, request.envelope());
        engine.release(request);
        return proceedInBackground();
    }

    @SuppressWarnings("ReferenceEquality")
    void reuse(Channel newChannel) {
        if (channel != newChannel) {
            channel = newChannel;
        }
    }

    Schedule direct(boolean isDirect) {
        direct = isDirect;
        return this;
    }

    /** Sets what {@link #reduce} does, after checking it. */
    @SuppressWarnings("ReferenceEquality")
    Schedule reducing(Operator newOperator, TypeMap newType) {
        newOperator.check(newType);
        if (operator != newOperator || type != newType) {
            operator = newOperator;
            type = newType;
        }
        return this;
    }

    boolean isCommutative() {
        return operator.isCommutative();
    }

    /** The packed size of one item of the reduction. */
    long itemBytes() {
        return type.size();
    }

    Region view(Access access, @Nullable Object buffer, long origin, long count, TypeMap items) {
        return access.view(scratch.view(), buffer, origin, count, items);
    }

    Region view(Access access, @Nullable Object buffer, long count, TypeMap items) {
        return view(access, buffer, 0, count, items);
    }

    Region nothing() {
        return NOTHING;
    }

    Region slice(Region contiguous, long from, long bytes) {
        return scratch.view().wrap(contiguous).narrow(from, bytes);
    }

    Region temporary(long bytes, Element element) {
        return scratch.allocate(bytes, element);
    }

    Region temporaryLike(Region data) {
        return temporary(data.length(), data.element());
    }

    /** A packed copy of {@code data} as it is at this step. */
    Region copyOf(Region data) {
        Region copy = temporaryLike(data);
        copy(data, copy);
        return copy;
    }

    /** {@code data} itself if it is contiguous, and otherwise memory to stand in for it. */
    Region contiguousFor(Region data) {
        return data.isContiguous() ? data : temporaryLike(data);
    }

    void send(Region data, int peer) {
        if (!sendIfShort(data, peer)) {
            add(Kind.SEND, data, NOTHING, peer);
        }
    }

    /** Sends at once, if that needs no request. Returns whether it has. */
    boolean sendIfShort(Region data, int peer) {
        return isDirect() && engine.pml().sendAtOnce(data, peer, tag(), channel.context());
    }

    void receive(Region into, int peer) {
        add(Kind.RECEIVE, NOTHING, into, peer);
    }

    void await() {
        if (length > 0 && steps[length - 1].kind != Kind.AWAIT) {
            add(Kind.AWAIT, NOTHING, NOTHING, 0);
        }
    }

    /** A round of one send. */
    void sendNow(Region data, int peer) {
        if (isDirect()) {
            engine.send(data, peer, tag(), channel.context(), SendMode.STANDARD);
        } else {
            add(Kind.SEND, data, NOTHING, peer);
            await();
        }
    }

    /** A round of one receive. */
    void receiveNow(Region into, int peer) {
        if (isDirect()) {
            receiveBlocking(into, peer);
        } else {
            receive(into, peer);
            await();
        }
    }

    /** A round of one send and one receive. */
    void exchange(Region data, int destination, Region into, int source) {
        if (!isDirect()) {
            send(data, destination);
            receiveNow(into, source);
        } else if (engine.pml().sendAtOnce(data, destination, tag(), channel.context())) {
            receiveBlocking(into, source);
        } else {
            PmlRequest send = engine.pml().isend(data, destination, tag(), channel.context(), SendMode.STANDARD);
            receiveBlocking(into, source);
            engine.finish(send, envelope);
        }
    }

    /** Copies all of {@code from}. If {@code to} is shorter, that is an error like a truncated message. */
    @SuppressWarnings("ReferenceEquality")
    void copy(Region from, Region to) {
        if (from != to && from.length() > 0) {
            Region source = from.isContiguous() || to.isContiguous() ? from : copyOf(from);
            if (isDirect()) {
                copyNow(source, to);
            } else {
                add(Kind.COPY, source, to, 0);
            }
        }
    }

    /** Stores {@code left op right} in {@code right}. */
    void reduce(Region left, Region right) {
        if (isDirect()) {
            reduceNow(left, right);
        } else {
            add(Kind.REDUCE, left, right, 0);
        }
    }

    private boolean isDirect() {
        return direct && length == 0;
    }

    /** It is taken once the arguments have been checked, so that a call that fails on one rank alone takes none. */
    private int tag() {
        if (tag == UNTAGGED) {
            tag = channel.nextTag();
        }
        return tag;
    }

    @DontInline
    private Step add(Kind kind, Region from, Region to, int peer) {
        if (length == steps.length) {
            steps = ArrayGrowth.of(steps, Step::new);
        }
        Step step = steps[length++];
        step.set(kind, from, to, peer);
        return step;
    }

    @DontInline
    private void runTagged(int chosenTag) {
        tag = chosenTag;
        await();
        for (; next < length; next++) {
            Step step = steps[next];
            if (step.kind == Kind.AWAIT) {
                awaitRound();
            } else if (steps[next + 1].kind != Kind.AWAIT || !takeBlocking(step)) {
                take(step);
            }
        }
        MpiError error = end();
        if (error != null) {
            throw error;
        }
    }

    /** The last message of a round needs no request, since all the others have begun. */
    private boolean takeBlocking(Step step) {
        if (step.kind == Kind.SEND) {
            engine.send(step.from, step.peer, tag, channel.context(), modeOf(step));
        } else if (step.kind == Kind.RECEIVE) {
            receiveBlocking(step.to, step.peer);
        }
        return step.kind == Kind.SEND || step.kind == Kind.RECEIVE;
    }

    /** For the step that is being taken. */
    @SuppressWarnings("ReferenceEquality")
    private SendMode modeOf(Step send) {
        return next > 0 && steps[next - 1].kind == Kind.SEND && steps[next - 1].from == send.from
                ? SendMode.REPEATED
                : SendMode.STANDARD;
    }

    private void awaitRound() {
        for (; oldest < next; oldest++) {
            Step step = steps[oldest];
            if (step.request != null) {
                engine.finish(step.request, envelope);
                step.request = null;
                check(step, envelope);
            }
        }
    }

    /** Takes steps until one must wait, and returns whether one does. */
    private boolean proceedInBackground() {
        for (; next < length; next++) {
            Step step = steps[next];
            for (; step.kind == Kind.AWAIT && oldest < next; oldest++) {
                if (steps[oldest].request != null) {
                    return true;
                }
            }
            take(step);
        }
        requireNonNull(transfer).finish(end());
        return false;
    }

    private void take(Step step) {
        switch (step.kind) {
            case SEND -> step.request = engine.pml().isend(step.from, step.peer, tag, channel.context(), modeOf(step));
            case RECEIVE -> step.request = engine.pml().irecv(step.to, step.peer, tag, channel.context());
            case COPY -> copyNow(step.from, step.to);
            case REDUCE -> reduceNow(step.from, step.to);
            case ACTION -> {
                requireNonNull(step.action).run();
                step.action = null;
            }
            case AWAIT -> {}
        }
    }

    private void receiveBlocking(Region into, int peer) {
        engine.recv(into, peer, tag(), channel.context(), envelope);
        fit(envelope.length(), into);
    }

    private void copyNow(Region from, Region to) {
        from.copyTo(0, to, 0, fit(from.length(), to));
    }

    private void reduceNow(Region left, Region right) {
        try {
            home.reducer.apply(operator, type, left, right);
        } catch (MpiError e) {
            fail(e);
        }
    }

    private void check(Step step, Envelope arrived) {
        if (step.kind == Kind.RECEIVE) {
            fit(arrived.length(), step.to);
        }
    }

    /** Returns how many of {@code bytes} fit, and notes an error if not all do. */
    private long fit(long bytes, Region room) {
        if (bytes > room.length()) {
            fail(ErrorClass.TRUNCATE.error("a block of " + bytes + " bytes arrived where there is room for "
                    + room.length() + "; the counts and types of a collective must agree on all ranks"));
        }
        return Math.min(bytes, room.length());
    }

    private void fail(MpiError error) {
        if (failure == null) {
            failure = error;
        }
    }

    @DontInline
    private @Nullable MpiError end() {
        MpiError error = failure;
        failure = null;
        transfer = null;
        length = 0;
        tag = UNTAGGED;
        direct = false;
        next = 0;
        oldest = 0;
        scratch.reset();
        home.giveBack(this);
        return error;
    }
}
