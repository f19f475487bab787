package vmpi.vprotocol.capture.rewrite;

import static org.objectweb.asm.Opcodes.DUP;

import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.capture.hooks.Coverage;
import vmpi.vprotocol.capture.hooks.Unreplayed;

/** Decides what takes the place of each call that one of the program's classes makes. */
final class Redirects {
    private final boolean logsReadings;
    private final boolean logsChoices;
    private final boolean isLogger;

    Redirects(String className, Coverage coverage) {
        this.logsReadings = coverage.includes(className);
        this.isLogger = Coverage.isLogger(className);
        // A logger's own threads race for its buffers, and are right whoever wins.
        this.logsChoices = coverage == Coverage.EVERY_CLASS && !isLogger;
    }

    /** Null if the call stays as it is. */
    @Nullable
    Replacement of(Invocation call) {
        Replacement found = ofEveryClass(call);
        found = found == null && logsReadings ? ofReading(call) : found;
        found = found == null && isLogger ? FactCalls.ofLogger(call) : found;
        return found == null && logsChoices ? ThreadCalls.ofChoice(call) : found;
    }

    /** What the call uses that is not replayed; null if nothing. */
    @Nullable
    Unreplayed unreplayed(Invocation call) {
        Unreplayed thing = isLogger ? null : UnreplayedCalls.of(call);
        return thing != null || logsReadings ? thing : UnreplayedCalls.ofUnlogged(call);
    }

    private static @Nullable Replacement ofEveryClass(Invocation call) {
        if (call.is("java/lang/System", "identityHashCode")) {
            return Hook.IDENTITY_HASH::call;
        } else if (call.is("java/lang/Runtime", "availableProcessors")) {
            return call.then(Hook.PROCESSORS);
        } else if (call.is("java/util/Objects", "toIdentityString")) {
            return showingArgument(call, Hook.FIX_HASH);
        } else if (call.is("java/lang/System", "exit") || call.is("java/lang/Runtime", "exit")) {
            return showingArgument(call, new Hook("Captured", "exiting", "(I)V"));
        }
        return ThreadCalls.ofStage(call);
    }

    private static @Nullable Replacement ofReading(Invocation call) {
        Replacement found = ChanceCalls.ofClock(call);
        found = found == null ? ChanceCalls.ofGenerator(call) : found;
        return found == null ? FactCalls.of(call) : found;
    }

    private static Replacement showingArgument(Invocation call, Hook hook) {
        return code -> {
            code.visitInsn(DUP);
            hook.call(code);
            call.emit(code);
        };
    }
}
