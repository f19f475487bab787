package programs.everyday;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.LoggingEvent;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.logging.LogRecord;
import java.util.logging.XMLFormatter;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.math3.distribution.NormalDistribution;
import org.apache.commons.math3.random.JDKRandomGenerator;
import org.apache.commons.math3.random.MersenneTwister;
import org.apache.logging.log4j.core.impl.Log4jLogEvent;
import org.apache.logging.log4j.core.layout.PatternLayout;
import org.apache.logging.log4j.message.SimpleMessage;

/** Default seeds, and what loggers put into a line. The program itself reads no clock. */
@SuppressWarnings("deprecation")
final class Libraries {
    private Libraries() {}

    static void addTo(Map<String, Callable<Object>> cases) {
        NormalDistribution ofTheSetUp = new NormalDistribution();
        double coupling = ofTheSetUp.sample();
        cases.put("a seed of the set-up", () -> coupling);
        cases.put("commons-math", () -> List.of(new MersenneTwister().nextLong(), new JDKRandomGenerator().nextLong()));
        PatternLayout layout = PatternLayout.newBuilder()
                .withPattern("%d{ISO8601} %r %pid %tid %t %m")
                .build();
        LoggerContext logback = new LoggerContext();
        Callable<Object> lines = () -> List.of(
                new XMLFormatter()
                        .format(new LogRecord(java.util.logging.Level.INFO, "text"))
                        .replace("\n", ""),
                layout.toSerializable(Log4jLogEvent.newBuilder()
                        .setMessage(new SimpleMessage("text"))
                        .build()),
                describe(new LoggingEvent("", logback.getLogger(""), Level.INFO, "text", null, null)));
        cases.put("log lines", lines);
        cases.put("time stamps", Libraries::timeStamps);
        cases.put("a thread's log lines", () -> {
            FutureTask<Object> task = new FutureTask<>(lines);
            new Thread(task).start();
            return task.get();
        });
    }

    private static List<Object> timeStamps() throws IOException {
        StringWriter text = new StringWriter();
        new Properties().store(text, null);
        ZipEntry entry = new ZipEntry("entry");
        try (ZipOutputStream zip = new ZipOutputStream(new ByteArrayOutputStream())) {
            zip.putNextEntry(entry);
        }
        return List.of(text.toString().strip(), entry.getTime());
    }

    private static String describe(LoggingEvent event) {
        return event.getInstant() + " " + event.getThreadName();
    }
}
