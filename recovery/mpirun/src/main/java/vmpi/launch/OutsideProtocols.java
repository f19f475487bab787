package vmpi.launch;

import java.io.File;
import java.net.MalformedURLException;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceConfigurationError;
import vmpi.job.JobSpec;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Settings;
import vmpi.node.ClassPaths;
import vmpi.node.JavaLine;
import vmpi.pml.Interposer;
import vmpi.vprotocol.VLayer;

/** Lets this thread find the protocols on a program's class path, as the program's ranks will. */
final class OutsideProtocols {
    private OutsideProtocols() {}

    /** Looks only if the settings name a protocol that is not vmpi's own. */
    static void include(List<JobSpec.Program> programs, Settings settings) {
        String name = settings.get(Interposer.SELECTOR);
        if (!name.isEmpty() && VLayer.framework().find(name).isEmpty()) {
            for (JobSpec.Program program : programs) {
                String inherited = program.exports().getOrDefault(JavaLine.CLASSPATH, inherited());
                include(
                        JavaLine.classPath(program.command(), inherited + File.pathSeparator + "."),
                        program.workingFolder());
            }
        }
    }

    static String inherited() {
        return System.getenv().getOrDefault(JavaLine.CLASSPATH, ".");
    }

    static void include(String classPath, Path workingFolder) {

        Thread thread = Thread.currentThread();
        try {
            thread.setContextClassLoader(ClassPaths.loader(classPath, workingFolder, thread.getContextClassLoader()));
            VLayer.framework();
        } catch (MalformedURLException | ServiceConfigurationError | LinkageError e) {
            throw new ConfigurationException("cannot load a protocol from the class path: " + e.getMessage() + ".");
        }
    }
}
