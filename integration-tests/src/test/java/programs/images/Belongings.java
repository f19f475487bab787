package programs.images;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.DAYS;

import com.google.common.base.Joiner;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.BufferedReader;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.StringReader;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Collator;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.PropertyResourceBundle;
import java.util.ResourceBundle;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import javax.xml.parsers.DocumentBuilderFactory;
import mpi.MPI;
import org.w3c.dom.DOMImplementation;
import org.w3c.dom.Document;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

/** What programs keep without a thought: listings, closed resources, watchdogs and the like. Argument: rounds, at most 8. */
public final class Belongings {
    private static final class Verbose extends Level {
        private static final long serialVersionUID = 1;

        Verbose() {
            super("VERBOSE", 650);
        }
    }

    private static final Map<String, Exhibit> ALL = new LinkedHashMap<>();
    private static final long BUSY_NS = 500_000_000;

    private Belongings() {}

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        Path folder = Files.createDirectory(Path.of("rank" + MPI.COMM_WORLD.getRank()));
        for (int i = 0; i < 8; i++) {
            Files.createFile(Files.createDirectory(folder.resolve("d" + i)).resolve("f"));
        }
        try (DirectoryStream<Path> listing = Files.newDirectoryStream(folder);
                Stream<Path> walk = Files.walk(folder)) {
            listings(listing.iterator(), walk.iterator());
            values();
            documents();
            watchdogs();
            settings();
            times();
            Exhibit.show(ALL, Integer.parseInt(args[0]));
        }
        MPI.Finalize();
    }

    /** The order of a folder's entries differs from one file system to the next, so they are only counted. */
    private static void listings(Iterator<Path> listing, Iterator<Path> walk) {
        List<Path> seen = new ArrayList<>(List.of(listing.next()));
        // It then stands on a folder of which it has read nothing, and on a file in the next round.
        walk.next();
        walk.next();
        ALL.put("listings", round -> {
            seen.add(listing.next());
            return List.of(seen.stream().distinct().count(), Files.exists(walk.next()));
        });
    }

    private static void values() throws Exception {
        InputStream resource = Joiner.class.getResourceAsStream("Joiner.class");
        BufferedReader reader = new BufferedReader(new InputStreamReader(resource, UTF_8));
        long skipped = reader.skip(100);
        reader.close();
        ALL.put("a closed resource", round -> {
            reader.close();
            resource.close();
            return skipped;
        });
        BufferedImage picture = new BufferedImage(8, 8, BufferedImage.TYPE_INT_RGB);
        Exhibit drawing = round -> {
            Graphics2D graphics = picture.createGraphics();
            graphics.fillRect(round, 0, 1, 1);
            graphics.dispose();
            return List.of(picture.getRGB(0, 0), picture.getRGB(round, 0), picture.getRGB(round + 1, 0));
        };
        drawing.step(0);
        ALL.put("a picture", drawing);
        System.Logger logger = System.getLogger("belongings");
        Level verbose = new Verbose();
        Collator collator = Collator.getInstance(Locale.GERMANY);
        ResourceBundle texts = new PropertyResourceBundle(new StringReader("greeting=hello"));
        Properties properties = (Properties) System.getProperties().clone();
        System.setProperties(properties);
        Exhibit others = round -> {
            properties.setProperty("round", "number " + round);
            return List.of(
                    logger.isLoggable(System.Logger.Level.INFO),
                    Level.parse("VERBOSE").equals(verbose),
                    collator.compare("\u00e4", "b"),
                    texts.getString("greeting"),
                    System.getProperty("round"));
        };
        others.step(0);
        ALL.put("others", others);
    }

    /** A parsed document makes its nodes only as they are asked for, and a list of elements follows its document. */
    private static void documents() throws Exception {
        String text = "<run><step size='1'>one</step><step size='2'>two</step><step size='3'>three</step></run>";
        Document parsed = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(text)));
        DOMImplementation maker = parsed.getImplementation();
        Document results = maker.createDocument(null, "results", null);
        NodeList found = results.getElementsByTagName("step");
        Exhibit documents = round -> {
            Node step = parsed.getDocumentElement().getChildNodes().item(round);
            results.getDocumentElement().appendChild(results.importNode(step, true));
            return List.of(
                    found.getLength(),
                    results.getDocumentElement().getTextContent(),
                    parsed.compareDocumentPosition(results),
                    results.compareDocumentPosition(maker.createDocument(null, "newer", null)));
        };
        documents.step(0);
        ALL.put("documents", documents);
    }

    private static void watchdogs() throws Exception {
        ScheduledThreadPoolExecutor pool = new ScheduledThreadPoolExecutor(1, task -> {
            Thread thread = new Thread(task);
            thread.setDaemon(true);
            return thread;
        });
        Timer timer = new Timer(true);
        Exhibit watch = round -> {
            CompletableFuture<Integer> answer = new CompletableFuture<>();
            timer.schedule(taskOf(() -> answer.complete(round)), 1);
            TimerTask watchdog = taskOf(() -> {});
            timer.schedule(watchdog, DAYS.toMillis(1));
            return List.of(
                    answer.get(),
                    pool.schedule(() -> round, 1, TimeUnit.MILLISECONDS).get(),
                    watchdog.cancel(),
                    pool.schedule(() -> {}, 1, DAYS).cancel(false),
                    pool.getQueue().size());
        };
        watch.step(0);
        ALL.put("watchdogs", watch);
    }

    @SuppressWarnings("ThreadPriorityCheck")
    private static void settings() throws Exception {
        ByteBuffer aligned = ByteBuffer.allocateDirect(20_000).alignedSlice(4096);
        ImageIO.setUseCache(false);
        Thread.currentThread().getThreadGroup().setMaxPriority(7);
        Thread unstarted = new Thread(() -> {});
        unstarted.interrupt();
        ExecutorService deep = Executors.newSingleThreadExecutor(task -> {
            Thread thread = new Thread(null, task, "deep", 64 << 20);
            thread.setDaemon(true);
            return thread;
        });
        Exhibit settings = round -> List.of(
                aligned.alignmentOffset(0, 4096),
                ImageIO.getUseCache(),
                Thread.currentThread().getThreadGroup().getMaxPriority(),
                unstarted.isInterrupted(),
                deep.submit(() -> depth(200_000)).get());
        settings.step(0);
        ALL.put("settings", settings);

        Cleaner cleaner = Cleaner.create();
        List<Object> kept = new ArrayList<>(List.of(new Object()));
        CountDownLatch cleaned = new CountDownLatch(1);
        cleaner.register(kept.get(0), cleaned::countDown);
        ALL.put("a cleaner", round -> {
            kept.clear();
            System.gc();
            return List.of(cleaned.await(10, TimeUnit.SECONDS), cleaner.getClass());
        });
    }

    private static int depth(int levels) {
        return levels == 0 ? 0 : 1 + depth(levels - 1);
    }

    private static TimerTask taskOf(Runnable work) {
        return new TimerTask() {
            @Override
            public void run() {
                work.run();
            }
        };
    }

    /** Only the sum of all processes' times reaches what the first has spent. Each kind is first read after the image. */
    private static void times() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long spentNs = threads.getCurrentThreadCpuTime() + BUSY_NS;
        while (threads.getCurrentThreadCpuTime() < spentNs) {
            Thread.onSpinWait();
        }
        ALL.put(
                "times",
                round -> List.of(
                        threads.getThreadCpuTime(Thread.currentThread().getId()) >= spentNs,
                        ManagementFactory.getRuntimeMXBean().getUptime() >= spentNs / 1_000_000));
    }
}
