package vmpi.request;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import vmpi.memory.Region;
import vmpi.pml.BackgroundProgress;
import vmpi.pml.Envelope;
import vmpi.pml.Gate;
import vmpi.pml.Pml;
import vmpi.pml.PmlMessage;
import vmpi.pml.PmlRequest;
import vmpi.pml.SendMode;
import vmpi.pml.TurnOrder;

/**
 * Every wait above the PML goes through here. With no background task a call goes straight to the PML. With some, it
 * waits for any of its own requests and theirs, so that the order of their steps is a choice that a protocol sees.
 * Other threads add and advance tasks too, so in a replay a call waits for its turn before it looks at them.
 */
public final class Engine {
    /** What {@link #step} returns after serving a task. */
    static final int BACKGROUND = -1;

    /** A call that does not block takes at most this many background steps, so that peers cannot hold it forever. */
    private static final int POLL_STEPS = 256;

    private static final PmlRequest[] NO_REQUESTS = {};
    private static final long NAP_NS = 20_000;

    private final Pml pml;
    private final Gate gate;
    private final @Nullable BackgroundProgress background;
    private final BooleanSupplier hasWork = this::hasTasks;
    private final Runnable work = this::pollForTheProgram;
    private final List<Task> tasks = new ArrayList<>();

    /** The thread that added each task. */
    private final IdentityHashMap<Task, Thread> starters = new IdentityHashMap<>();

    /** The waits under way, one for each thread that is blocked. */
    private final List<Wait> waits = new ArrayList<>();

    private final ArrayDeque<Wait> spareWaits = new ArrayDeque<>();

    /** Spent requests that another thread's wait still lists. Freeing one would let the PML reuse it under that wait. */
    private final List<PmlRequest> spent = new ArrayList<>();

    /** How often a task has been advanced. */
    private long advances;

    /** The requests of one wait: first those of the tasks, then the caller's. */
    private static final class Wait {
        final List<Task> tasks = new ArrayList<>();
        final @Nullable PmlRequest[] single = new PmlRequest[1];

        @Nullable
        PmlRequest[] requests = new PmlRequest[8];

        int count;

        void fill(List<Task> background, @Nullable PmlRequest[] own, int ownCount) {
            count = background.size() + ownCount;
            if (requests.length < count) {
                requests = new PmlRequest[2 * count];
            }
            tasks.clear();
            for (int i = 0; i < background.size(); i++) {
                tasks.add(background.get(i));
                requests[i] = background.get(i).awaited();
            }
            System.arraycopy(own, 0, requests, tasks.size(), ownCount);
        }

        boolean lists(PmlRequest request) {
            for (int i = 0; i < tasks.size(); i++) {
                if (requests[i] == request) {
                    return true;
                }
            }
            return false;
        }
    }

    public Engine(Pml pml, Gate gate, @Nullable BackgroundProgress background) {
        this.background = background;
        this.pml = pml;
        this.gate = gate;
    }

    /** Whether a replay will let other threads in before the caller's next PML call. */
    public boolean isOutOfTurn() {
        return gate.isOutOfTurn();
    }

    /** In a replay, waits until the caller's next PML call is due. It must be about to make one. */
    public void awaitTurn() {
        gate.awaitTurn(TurnOrder.NEVER);
    }

    /** As {@link #awaitTurn()}, for a caller that makes no call if other threads bring about {@code needless}. */
    void awaitTurn(BooleanSupplier needless) {
        gate.awaitTurn(needless);
    }

    public Pml pml() {
        return pml;
    }

    public boolean hasTasks() {
        return !tasks.isEmpty();
    }

    public void add(Task task) {
        starters.put(task, Thread.currentThread());
        tasks.add(task);
        if (background != null) {
            background.start(hasWork, work);
        }
    }

    /** Withdraws a task that has not ended by itself. */
    public void remove(Task task) {
        starters.remove(task);
        tasks.remove(task);
    }

    /** Frees a complete request that a task has waited for. */
    public void release(PmlRequest request) {
        if (isListed(request)) {
            spent.add(request);
        } else {
            pml.free(request);
        }
    }

    public void send(Region view, int peer, int tag, long context, SendMode mode) {
        Region data = inTurn(view);
        if (tasks.isEmpty()) {
            pml.send(data, peer, tag, context, mode);
        } else {
            PmlRequest send = pml.isend(data, peer, tag, context, mode);
            waitFor(send);
            pml.free(send);
        }
    }

    public void recv(Region view, int peer, int tag, long context, Envelope outcome) {
        Region into = inTurn(view);
        if (tasks.isEmpty()) {
            pml.recv(into, peer, tag, context, outcome);
        } else {
            finish(pml.irecv(into, peer, tag, context), outcome);
        }
    }

    /** Waits for a request, takes its envelope and frees it. */
    public void finish(PmlRequest request, Envelope outcome) {
        waitFor(request);
        outcome.set(request.envelope());
        pml.free(request);
    }

    /** A probe is no request, so beside background work it can only poll. */
    public void probe(int peer, int tag, long context, Envelope outcome) {
        awaitTurn();
        while (!tasks.isEmpty()) {
            if (iprobe(peer, tag, context, outcome)) {
                return;
            }
            letOthersIn();
        }
        pml.probe(peer, tag, context, outcome);
    }

    public boolean iprobe(int peer, int tag, long context, Envelope outcome) {
        awaitTurn();
        poll();
        return pml.iprobe(peer, tag, context, outcome);
    }

    public PmlMessage mprobe(int peer, int tag, long context, Envelope outcome) {
        awaitTurn();
        while (!tasks.isEmpty()) {
            PmlMessage message = improbe(peer, tag, context, outcome);
            if (message != null) {
                return message;
            }
            letOthersIn();
        }
        return pml.mprobe(peer, tag, context, outcome);
    }

    public @Nullable PmlMessage improbe(int peer, int tag, long context, Envelope outcome) {
        awaitTurn();
        poll();
        return pml.improbe(peer, tag, context, outcome);
    }

    public void waitFor(PmlRequest request) {
        awaitTurn();
        while (!tasks.isEmpty()) {
            Wait wait = takeWait();
            wait.single[0] = request;
            if (step(wait, wait.single, 1) != BACKGROUND) {
                return;
            }
        }
        pml.waitFor(request);
    }

    /** Waits until some task has taken a step. There is at least one. */
    public void awaitStep() {
        step(NO_REQUESTS, 0);
    }

    /** Takes the background steps that need no waiting. */
    public void poll() {
        if (!tasks.isEmpty() && isOutOfTurn()) {
            awaitTurn(tasks::isEmpty);
        }
        for (int steps = 0; steps < POLL_STEPS && !tasks.isEmpty(); steps++) {
            Wait wait = begin(takeWait(), NO_REQUESTS, 0);
            int index = pml.testAny(wait.requests, wait.count);
            end(wait, index);
            if (index == Pml.NONE) {
                return;
            }
        }
    }

    /**
     * As {@link #poll}, for a test whose answer is already {@code known}. Such a test skips other threads' tasks: it
     * makes no PML call of its own, so the log could not say when it had advanced them.
     */
    void poll(boolean known) {
        if (known && isOutOfTurn()) {
            Thread caller = Thread.currentThread();
            awaitTurn(() -> !starters.containsValue(caller));
        }
        if (!known || starters.containsValue(Thread.currentThread())) {
            poll();
        }
    }

    /** Waits for one of {@code own}, and returns its index, or for a background step. */
    int step(@Nullable PmlRequest[] own, int count) {
        if (isOutOfTurn()) {
            long seen = advances;
            awaitTurn(() -> advances != seen);
            if (advances != seen) {
                return BACKGROUND;
            }
        }
        return step(takeWait(), own, count);
    }

    /** The program's own code runs only on the program's threads. */
    private void pollForTheProgram() {
        for (int i = 0; i < tasks.size(); i++) {
            if (tasks.get(i).callsTheProgram()) {
                return;
            }
        }
        poll();
    }

    /** Between two polls of a blocking call. What it polls for may depend on a thread that is waiting to get in. */
    private void letOthersIn() {
        if (gate.isContended()) {
            gate.stepAside(() -> Gate.nap(NAP_NS));
        }
        awaitTurn();
    }

    /** Returns a view of the same data, since other threads may reuse this one while the caller waits. */
    private Region inTurn(Region view) {
        if (!isOutOfTurn()) {
            return view;
        }
        Region own = new Region().wrap(view);
        awaitTurn();
        return own;
    }

    private int step(Wait wait, @Nullable PmlRequest[] own, int count) {
        gate.betweenSteps();
        begin(wait, own, count);
        int index = 0;
        if (wait.count == 1) {
            // One candidate leaves nothing to choose, and so nothing to log.
            pml.waitFor(requireNonNull(wait.requests[0]));
        } else {
            index = pml.waitAny(wait.requests, wait.count);
        }
        int ownIndex = index - wait.tasks.size();
        end(wait, index);
        return ownIndex < 0 ? BACKGROUND : ownIndex;
    }

    private Wait takeWait() {
        Wait wait = spareWaits.pollLast();
        return wait == null ? new Wait() : wait;
    }

    private Wait begin(Wait wait, @Nullable PmlRequest[] own, int count) {
        wait.fill(tasks, own, count);
        waits.add(wait);
        return wait;
    }

    /** Advances the task at {@code index}, if that is one and no other thread has done so meanwhile. */
    private void end(Wait wait, int index) {
        waits.remove(wait);
        boolean due = index >= 0 && index < wait.tasks.size() && !spent.contains(wait.requests[index]);
        Task task = due ? wait.tasks.get(index) : null;
        spareWaits.addLast(wait);
        for (int i = spent.size() - 1; i >= 0; i--) {
            if (!isListed(spent.get(i))) {
                pml.free(spent.remove(i));
            }
        }
        // A task that has had its turn goes to the back, so that a busy one starves no other.
        if (task != null && tasks.remove(task)) {
            advances++;
            if (task.advance()) {
                tasks.add(task);
            } else if (!tasks.contains(task)) {
                starters.remove(task);
            }
        }
    }

    private boolean isListed(PmlRequest request) {
        for (int i = 0; i < waits.size(); i++) {
            if (waits.get(i).lists(request)) {
                return true;
            }
        }
        return false;
    }
}
