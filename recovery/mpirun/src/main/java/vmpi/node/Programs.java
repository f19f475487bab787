package vmpi.node;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Finds executable files. */
public final class Programs {
    /** A variable to set to 0 for {@link #inOwnGroup}. The program does not see it. */
    static final String PERL_WARNS_OF_LOCALE = "PERL_BADLANG";

    /** A group in the background would be stopped for touching the terminal. With {@code -tX}, Perl ignores PERL5OPT. */
    private static final String LEAD_GROUP =
            "setpgrp; $SIG{TTIN} = $SIG{TTOU} = 'IGNORE'; delete $ENV{PERL_BADLANG}; exec {$ARGV[0]} @ARGV; die \"vmpi: cannot run $ARGV[0]: $!\\n\"";

    private Programs() {}

    /** The start of a command whose process leads a new group, out of the terminal's reach, if the system allows. */
    public static List<String> inOwnSession(String program) {
        return onPath("setsid")
                .map(setsid -> List.of(setsid.toString(), program))
                .orElse(List.of(program));
    }

    /**
     * As {@link #inOwnSession}, but within this session where Perl is there to do it. Linux may schedule each session as
     * a group, and a rank that is alone in one cannot yield its core to the rank that it waits for.
     */
    static List<String> inOwnGroup(String program) {
        return onPath("perl")
                .map(perl -> List.of(perl.toString(), "-tX", "-e", LEAD_GROUP, "--", program))
                .orElseGet(() -> inOwnSession(program));
    }

    static Optional<Path> onPath(String program) {
        return search(program, Objects.requireNonNullElse(System.getenv("PATH"), ""), Path.of(""));
    }

    static Optional<Path> search(String program, String path, Path base) {
        return Arrays.stream(path.split(File.pathSeparator, -1))
                .map(folder -> base.resolve(folder).resolve(program).toAbsolutePath())
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }
}
