package vmpi.launch;

import picocli.CommandLine;

/** Lets a test in another package ask about an option without starting a process for each. */
public final class Spellings {
    private Spellings() {}

    public static boolean isKnown(String option) {
        return OptionWords.valuesOf(option, null, new CommandLine(new MpirunOptions()).getCommandSpec())
                .isPresent();
    }
}
