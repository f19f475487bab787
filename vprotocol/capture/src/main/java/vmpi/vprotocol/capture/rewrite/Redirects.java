package vmpi.vprotocol.capture.rewrite;

import static org.objectweb.asm.Opcodes.DUP;

import java.util.List;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.capture.hooks.Coverage;
import vmpi.vprotocol.capture.hooks.Unreplayed;

/** Decides what takes the place of each call that one of the program's classes makes. */
final class Redirects {
    private final String className;
    private final Supertypes supertypes;
    private final boolean logsReadings;
    private final boolean logsChoices;
    private final boolean isLogger;

    Redirects(String className, Coverage coverage, Supertypes supertypes) {
        this.className = className;
        this.supertypes = supertypes;
        this.logsReadings = coverage.includes(className);
        this.isLogger = Coverage.isLogger(className);
        // A logger's own threads race for its buffers, and are right whoever wins.
        this.logsChoices = coverage == Coverage.EVERY_CLASS && !isLogger;
    }

    /** Null if the call, which the given method makes, stays as it is. */
    @Nullable
    Replacement of(Invocation call, String method) {
        if (RawMemoryCalls.mayInclude(call)) {
            return RawMemoryCalls.of(call, className + "." + method);
        }
        Replacement found = call.isOfPlatform() ? ofPlatform(call) : null;
        if (found != null || !(StageCalls.mayInclude(call) || (logsChoices && ThreadCalls.mayInclude(call)))) {
            return found;
        }
        List<String> types = ThreadCalls.isOfObject(call) ? List.of("java/lang/Object") : supertypes.of(call.owner());
        for (int i = 0; found == null && i < types.size(); i++) {
            found = StageCalls.of(call, types.get(i), logsChoices);
            found = found == null && logsChoices ? ThreadCalls.of(call, types.get(i), className + "." + method) : found;
        }
        return found;
    }

    /** What takes the place of a call that is made by reflection; null if nothing. */
    static @Nullable Replacement ofReflected(Invocation call) {
        if (RawMemoryCalls.mayInclude(call)) {
            return RawMemoryCalls.of(call, "a call by reflection");
        }
        Replacement found = ofEveryClass(call);
        return found == null ? ofReading(call) : found;
    }

    /** What the call uses that is not replayed; null if nothing. */
    @Nullable
    Unreplayed unreplayed(Invocation call) {
        if (!call.isOfPlatform()) {
            return null;
        }
        Unreplayed thing = isLogger ? null : UnreplayedCalls.of(call);
        return thing != null || logsReadings ? thing : UnreplayedCalls.ofUnlogged(call);
    }

    /** The same for a constant. Where reflection is not followed, the name of a method has to stand for its call. */
    @Nullable
    Unreplayed unreplayedConstant(Object value) {
        return !logsReadings && value.equals("allocateMemory")
                ? Unreplayed.NATIVE_CODE
                : UnreplayedCalls.ofConstant(value);
    }

    private @Nullable Replacement ofPlatform(Invocation call) {
        Replacement found = logsReadings ? ofReflected(call) : ofEveryClass(call);
        found = found == null && logsReadings ? ReflectiveCalls.of(call) : found;
        return found == null && isLogger ? FactCalls.ofLogger(call) : found;
    }

    private static @Nullable Replacement ofEveryClass(Invocation call) {
        if (call.is("java/lang/System", "identityHashCode")) {
            return Hook.IDENTITY_HASH::call;
        } else if (call.is("java/lang/Runtime", "availableProcessors")) {
            return call.then(Hook.PROCESSORS);
        } else if (call.is("java/util/Objects", "toIdentityString")) {
            return showingArgument(call, Hook.FIX_HASH);
        } else if (call.owner().equals(SaveLoops.CHECKPOINT) && call.name().startsWith("save")) {
            return code -> {
                new Hook("LoopMarks", "saving", "()V").call(code);
                call.emit(code);
            };
        } else if (call.is("java/lang/System", "exit") || call.is("java/lang/Runtime", "exit")) {
            return showingArgument(call, new Hook("Captured", "exiting", "(I)V"));
        }
        return ReflectiveCalls.ofListing(call);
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
