package vmpi.os;

import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Makes a new process the leader of a process group, so that one signal reaches all that it starts, and Ctrl-C reaches
 * none of that. Java cannot ask for this, so the command is run through a helper that does it and then execs the command.
 */
public final class ProcessGroups {
    /** A group in the background would be stopped for touching the terminal, unless it ignores those signals. */
    private static final String LEAD_GROUP =
            "setpgrp; $SIG{TTIN} = $SIG{TTOU} = 'IGNORE'; delete $ENV{PERL_BADLANG}; exec {$ARGV[0]} @ARGV; die \"vmpi: cannot run $ARGV[0]: $!\\n\"";

    private ProcessGroups() {}

    /** Changes the command to lead a new session, out of the terminal's reach, if {@code setsid} is installed. */
    public static ProcessBuilder inOwnSession(ProcessBuilder command) {
        return Executables.onPath("setsid")
                .map(setsid -> prefix(command, setsid.toString()))
                .orElse(command);
    }

    /**
     * Changes the command to lead a group within this session, if Perl is installed, and otherwise a new session.
     *
     * <p>Ranks should share a session. Linux's autogroup scheduler gives each session its own share of the cores, so a rank
     * that yields cannot hand its core to a rank in another. With eight ranks on two cores, separate sessions make an
     * {@code allReduce} take at least three times the CPU time.
     *
     * <p>The alternatives are worse. {@code dash} has no job control without a terminal.
     * {@code bash} and {@code timeout} stay on as a second process, which signals and exit statuses must pass through.
     */
    static ProcessBuilder inOwnGroup(ProcessBuilder command) {
        Optional<Path> perl = Executables.onPath("perl");
        if (perl.isEmpty()) {
            return inOwnSession(command);
        }
        // This keeps Perl from warning of a missing locale, and -tX makes it ignore PERL5OPT.
        command.environment().put("PERL_BADLANG", "0");
        return prefix(command, perl.get().toString(), "-tX", "-e", LEAD_GROUP, "--");
    }

    private static ProcessBuilder prefix(ProcessBuilder command, String... helper) {
        return command.command(
                Stream.concat(Stream.of(helper), command.command().stream()).toList());
    }
}
