package programs.images;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multiset;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.ListeningExecutorService;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.logging.FileHandler;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import mpi.MPI;
import org.apache.commons.math3.distribution.NormalDistribution;
import org.apache.commons.math3.random.Well19937c;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.apache.commons.math3.util.FastMath;

/** Uses libraries as programs usually set them up. Arguments: rounds, and the libraries' names. */
public final class Librarian {
    private static final Map<String, Exhibit> ALL = new LinkedHashMap<>();

    private Librarian() {}

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        Path folder = Files.createDirectory(Path.of("rank" + MPI.COMM_WORLD.getRank()));
        for (String library : List.of(args).subList(1, args.length)) {
            ALL.put(
                    library,
                    switch (library) {
                        case "jul" -> jul(folder);
                        case "log4j1" -> log4j1(folder);
                        case "log4j2" -> log4j2(folder);
                        case "logback" -> logback(folder);
                        case "math" -> math();
                        default -> guava();
                    });
        }
        Exhibit.show(ALL, Integer.parseInt(args[0]));
        MPI.Finalize();
    }

    private static Exhibit jul(Path folder) throws IOException {
        System.setProperty("java.util.logging.SimpleFormatter.format", "%2$s %4$s %5$s%n");
        Logger logger = Logger.getLogger("librarian");
        FileHandler handler = new FileHandler(folder + "/jul%g.log", 100, 3);
        handler.setFormatter(new SimpleFormatter());
        logger.addHandler(handler);
        return round -> {
            Logger.getLogger("librarian.child").info("round " + round);
            return logger.getHandlers().length;
        };
    }

    private static Exhibit log4j1(Path folder) throws IOException {
        org.apache.log4j.Logger logger = org.apache.log4j.Logger.getLogger(Librarian.class);
        logger.addAppender(new org.apache.log4j.FileAppender(
                new org.apache.log4j.PatternLayout("%p %c %M %m%n"), folder + "/log4j1.log"));
        org.apache.log4j.AsyncAppender async = new org.apache.log4j.AsyncAppender();
        async.addAppender(new org.apache.log4j.ConsoleAppender(new org.apache.log4j.SimpleLayout(), "System.err"));
        logger.addAppender(async);
        return round -> {
            logger.warn("round " + round);
            return logger.getName();
        };
    }

    private static Exhibit log4j2(Path folder) throws IOException {
        Path configuration = Files.writeString(folder.resolve("log4j2.xml"), """
                <Configuration><Appenders>
                  <Console name="console" target="SYSTEM_ERR"><PatternLayout pattern="%d %t %m%n"/></Console>
                  <RollingFile name="file" fileName="FOLDER/log4j2.log" filePattern="FOLDER/log4j2-%i.log" immediateFlush="false">
                    <PatternLayout pattern="%p %c %M %X{key} %m%n"/><SizeBasedTriggeringPolicy size="150"/>
                  </RollingFile>
                  <Async name="async"><AppenderRef ref="console"/></Async>
                </Appenders><Loggers>
                  <Root level="info"><AppenderRef ref="file"/><AppenderRef ref="async"/></Root>
                </Loggers></Configuration>""".replace("FOLDER", folder.toString()));
        System.setProperty("log4j2.configurationFile", configuration.toString());
        org.apache.logging.log4j.ThreadContext.put("key", "value");
        org.apache.logging.log4j.Logger logger = org.apache.logging.log4j.LogManager.getLogger(Librarian.class);
        return round -> {
            org.apache.logging.log4j.LogManager.getLogger("other" + round).info("round {}", round);
            return logger.isDebugEnabled();
        };
    }

    private static Exhibit logback(Path folder) throws IOException {
        Path configuration = Files.writeString(folder.resolve("logback.xml"), """
                <configuration>
                  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
                    <target>System.err</target><encoder><pattern>%d %thread %msg%n</pattern></encoder>
                  </appender>
                  <appender name="file" class="ch.qos.logback.core.FileAppender">
                    <file>FOLDER/logback.log</file><encoder><pattern>%level %logger %method %X{key} %msg%n</pattern></encoder>
                  </appender>
                  <appender name="async" class="ch.qos.logback.classic.AsyncAppender"><appender-ref ref="console"/></appender>
                  <root level="info"><appender-ref ref="file"/><appender-ref ref="async"/></root>
                </configuration>""".replace("FOLDER", folder.toString()));
        System.setProperty("logback.configurationFile", configuration.toString());
        org.slf4j.Logger logger = org.slf4j.LoggerFactory.getLogger(Librarian.class);
        org.slf4j.MDC.put("key", "value");
        return round -> {
            logger.info("round {}", round);
            return logger.isDebugEnabled();
        };
    }

    private static Exhibit math() {
        NormalDistribution normal = new NormalDistribution(new Well19937c(4), 0, 1);
        DescriptiveStatistics statistics = new DescriptiveStatistics();
        return round -> {
            statistics.addValue(FastMath.exp(normal.sample()));
            return statistics.getMean() + " " + statistics.getPercentile(50);
        };
    }

    private static Exhibit guava() {
        int[] loads = {0};
        LoadingCache<Integer, Integer> cache =
                CacheBuilder.newBuilder().maximumSize(10).build(CacheLoader.from(key -> ++loads[0]));
        Multiset<Object> seen = HashMultiset.create();
        Hasher hasher = Hashing.murmur3_128().newHasher();
        ListeningExecutorService pool = MoreExecutors.listeningDecorator(Executors.newFixedThreadPool(
                1,
                new ThreadFactoryBuilder()
                        .setDaemon(true)
                        .setNameFormat("guava-%d")
                        .build()));
        return round -> {
            seen.add(ImmutableList.of(round % 2));
            hasher.putInt(round);
            return List.of(
                    cache.get(round % 2),
                    seen,
                    pool.submit(() -> Thread.currentThread().getName()).get());
        };
    }
}
