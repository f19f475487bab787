package vmpi.output;

import picocli.CommandLine;

/** Answers {@code --version}. */
public final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
        return new String[] {"vmpi " + Version.class.getPackage().getImplementationVersion()};
    }
}
