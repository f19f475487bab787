package programs.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.joran.JoranConfigurator;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.logging.FileHandler;
import java.util.logging.SimpleFormatter;
import mpi.MPI;
import org.apache.log4j.PatternLayout;
import org.apache.log4j.RollingFileAppender;
import org.apache.logging.log4j.core.config.ConfigurationSource;
import org.apache.logging.log4j.core.config.Configurator;
import vmpi.Checkpoint;

/**
 * Each of four ranks writes rolling files through another logging library. Arguments: a FOLDER, the steps, how often to
 * save (0 for never), and whether lines begin with the time.
 */
public final class Diarist {
    /** One class from each jar that it needs. */
    public static final List<String> LIBRARIES = List.of(
            "org.apache.log4j.Logger",
            "org.apache.logging.log4j.Logger",
            "org.apache.logging.log4j.core.Logger",
            "ch.qos.logback.classic.Logger",
            "ch.qos.logback.core.Context",
            "org.slf4j.Logger");

    private static final int FILE_BYTES = 2000;

    /** The JDK holds a logger weakly. If it were collected before the end, nothing would close its file. */
    private static java.util.logging.Logger jdkLogger;

    private Diarist() {}

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        int rank = MPI.COMM_WORLD.getRank();
        String folder = Files.createDirectories(Path.of(args[0] + "-" + rank)).toString();
        int saveEvery = Integer.parseInt(args[2]);
        boolean timed = Boolean.parseBoolean(args[3]);
        String pattern = (timed ? "%d{HH:mm:ss.SSS} " : "") + "%m%n";
        Consumer<String> log = switch (rank % 4) {
            case 0 -> jdk(folder, timed);
            case 1 -> log4j1(folder, pattern);
            case 2 -> log4j2(folder, pattern);
            default -> logback(folder, pattern);
        };
        log.accept("started");
        long[] state = {0, rank};
        if (saveEvery > 0) {
            Checkpoint.protect("state", state);
            Checkpoint.restore();
        }
        while (state[0] < Integer.parseInt(args[1])) {
            long[] sum = {state[1]};
            MPI.COMM_WORLD.allReduce(sum, 1, MPI.LONG, MPI.SUM);
            state[1] = sum[0] * 31 + ++state[0];
            log.accept("step " + state[0] + " has the value " + state[1] + ".".repeat(60));
            if (rank == 0) {
                System.out.println("step " + state[0]);
            }
            Thread.sleep(5);
            if (saveEvery > 0 && state[0] % saveEvery == 0) {
                Checkpoint.save();
            }
        }
        MPI.Finalize();
    }

    private static Consumer<String> jdk(String folder, boolean timed) throws IOException {
        System.setProperty("java.util.logging.SimpleFormatter.format", (timed ? "%1$tT.%1$tL " : "") + "%5$s%n");
        FileHandler handler = new FileHandler(folder + "/log.%g", FILE_BYTES, 20);
        handler.setFormatter(new SimpleFormatter());
        jdkLogger = java.util.logging.Logger.getLogger("diarist");
        jdkLogger.setUseParentHandlers(false);
        jdkLogger.addHandler(handler);
        return jdkLogger::info;
    }

    private static Consumer<String> log4j1(String folder, String pattern) throws IOException {
        RollingFileAppender appender = new RollingFileAppender(new PatternLayout(pattern), folder + "/log");
        appender.setMaximumFileSize(FILE_BYTES);
        appender.setMaxBackupIndex(20);
        org.apache.log4j.Logger logger = org.apache.log4j.Logger.getLogger("diarist");
        logger.addAppender(appender);
        return logger::info;
    }

    private static Consumer<String> log4j2(String folder, String pattern) throws IOException {
        String xml = """
                <Configuration><Appenders>
                  <RollingFile name="file" fileName="FOLDER/log" filePattern="FOLDER/log.%i" immediateFlush="false">
                    <PatternLayout pattern="PATTERN"/><SizeBasedTriggeringPolicy size="BYTES"/>
                    <DefaultRolloverStrategy max="20" fileIndex="min"/>
                  </RollingFile></Appenders>
                  <Loggers><Root level="info"><AppenderRef ref="file"/></Root></Loggers>
                </Configuration>""";
        return Configurator.initialize(null, new ConfigurationSource(filled(xml, folder, pattern)))
                .getLogger("diarist")::info;
    }

    private static Consumer<String> logback(String folder, String pattern) throws Exception {
        String xml = """
                <configuration>
                  <appender name="file" class="ch.qos.logback.core.rolling.RollingFileAppender">
                    <file>FOLDER/log</file><encoder><pattern>PATTERN</pattern></encoder>
                    <rollingPolicy class="ch.qos.logback.core.rolling.FixedWindowRollingPolicy">
                      <fileNamePattern>FOLDER/log.%i</fileNamePattern><maxIndex>20</maxIndex>
                    </rollingPolicy>
                    <triggeringPolicy class="ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy">
                      <maxFileSize>BYTES</maxFileSize><checkIncrement>0</checkIncrement>
                    </triggeringPolicy>
                  </appender>
                  <root level="info"><appender-ref ref="file"/></root>
                </configuration>""";
        LoggerContext context = new LoggerContext();
        context.setMDCAdapter(new LogbackMDCAdapter());
        JoranConfigurator configurator = new JoranConfigurator();
        configurator.setContext(context);
        configurator.doConfigure(filled(xml, folder, pattern));
        return context.getLogger("diarist")::info;
    }

    private static InputStream filled(String xml, String folder, String pattern) {
        return new ByteArrayInputStream(xml.replace("FOLDER", folder)
                .replace("PATTERN", pattern)
                .replace("BYTES", String.valueOf(FILE_BYTES))
                .getBytes(UTF_8));
    }
}
