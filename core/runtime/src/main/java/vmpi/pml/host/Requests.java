package vmpi.pml.host;

import vmpi.memory.Region;
import vmpi.memory.Spares;
import vmpi.pml.Header;

/** The pool of requests, and their life cycle. */
final class Requests {
    private static final int STREAM_RECEIVES = 8;

    private final Spares<Request> spare = new Spares<>(1 << 16);
    private long completions;
    private int activeReceives;
    private int activeSends;

    Request take(Request.Kind kind, Region data, int peer, int tag, long context) {
        Request request = take(kind);
        request.data.wrap(data);
        request.asked.peer = peer;
        request.asked.tag = tag;
        request.asked.context = context;
        request.asked.length = data.length();
        return request;
    }

    /** For a short standard send that has already left, and so needs no view of its data. */
    Request takeComplete(Header sent) {
        Request send = take(Request.Kind.SEND);
        send.reported = false;
        send.withdrawing = false;
        send.ungranted = false;
        send.asked.peer = sent.peer;
        send.asked.number = sent.number;
        send.envelope.set(sent.peer, sent.tag, sent.length);
        return send;
    }

    void begin(Request request) {
        request.active = true;
        request.reported = false;
        request.withdrawing = false;
        if (request.kind == Request.Kind.RECEIVE) {
            activeReceives++;
        } else {
            activeSends++;
        }
    }

    /** Takes over the copy of a request that was under way in an earlier process. */
    void adopt(Request request) {
        request.next = null;
        request.previous = null;
        begin(request);
    }

    void complete(Request request) {
        request.active = false;
        completions++;
        if (request.kind == Request.Kind.RECEIVE) {
            activeReceives--;
        } else {
            activeSends--;
        }
        if (request.freed) {
            recycle(request);
        }
    }

    void free(Request request) {
        if (request.freed) {
            throw new IllegalStateException("a " + request + " was freed twice");
        }
        request.freed = true;
        if (!request.active) {
            recycle(request);
        }
    }

    /** Grows whenever a request completes. */
    long completions() {
        return completions;
    }

    /** The receives that are under way will never complete. */
    void dropReceives() {
        activeReceives = 0;
    }

    /** Whether no request is under way. */
    boolean isQuiet() {
        return activeReceives + activeSends == 0;
    }

    /** Whether it is a receive that many others follow. Those that were started before it say nothing of its sender. */
    boolean leadsStream(Request awaited, long receivesStarted) {
        return activeReceives >= STREAM_RECEIVES
                && awaited.posted
                && receivesStarted - awaited.number() >= STREAM_RECEIVES;
    }

    boolean isReceiving() {
        return activeReceives > 0;
    }

    private Request take(Request.Kind kind) {
        Request request = spare.take();
        if (request == null) {
            request = new Request();
        }
        if (request.kind != kind) {
            request.kind = kind;
        }
        request.freed = false;
        return request;
    }

    private void recycle(Request request) {
        request.data.clear();
        spare.giveBack(request);
    }
}
