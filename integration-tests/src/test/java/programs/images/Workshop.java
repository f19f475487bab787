package programs.images;

import java.awt.Font;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.StringReader;
import java.io.StringWriter;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.BreakIterator;
import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.random.RandomGeneratorFactory;
import javax.imageio.ImageIO;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamReader;
import javax.xml.stream.XMLStreamWriter;
import javax.xml.transform.Transformer;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import javax.xml.xpath.XPath;
import javax.xml.xpath.XPathFactory;
import mpi.MPI;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;

/** Tools that a program or its libraries make once, and use in every round. Argument: rounds, at most 8. */
public final class Workshop {
    private record Sample(int round, DayOfWeek day, List<Integer> earlier) implements Serializable {}

    private static final Map<String, Exhibit> ALL = new LinkedHashMap<>();
    private static final int MOST_ROUNDS = 8;

    private Workshop() {}

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        Path folder = Files.createDirectory(Path.of("rank" + MPI.COMM_WORLD.getRank()));
        add("XML", xml());
        add("XML streams", xmlStreams());
        add("objects", objects(folder.resolve("objects")));
        add("a mapped file", mapped(folder.resolve("numbers")));
        add("a class value", classValue());
        add("a thread group", threadGroup());
        add("others", others());
        Exhibit.show(ALL, Integer.parseInt(args[0]));
        MPI.Finalize();
    }

    private static void add(String name, Exhibit exhibit) throws Exception {
        exhibit.step(0);
        ALL.put(name, exhibit);
    }

    private static Exhibit xml() throws Exception {
        DocumentBuilder parser = DocumentBuilderFactory.newDefaultNSInstance().newDocumentBuilder();
        XPath paths = XPathFactory.newInstance().newXPath();
        Transformer printer = TransformerFactory.newInstance().newTransformer();
        return round -> {
            String text = "<!DOCTYPE a [<!ENTITY e 'step'>]><a><b n='" + round + "'>&e;</b></a>";
            Document document = parser.parse(new InputSource(new StringReader(text)));
            StringWriter printed = new StringWriter();
            printer.transform(new DOMSource(document), new StreamResult(printed));
            return paths.evaluate("/a/b/@n", document) + printed;
        };
    }

    private static Exhibit xmlStreams() throws Exception {
        String text = "<a xmlns:x='urn:x'>" + "<x:b n='1'/><c n='2'/>".repeat(MOST_ROUNDS) + "</a>";
        XMLStreamReader reader = XMLInputFactory.newInstance().createXMLStreamReader(new StringReader(text));
        reader.nextTag();
        StringWriter written = new StringWriter();
        XMLStreamWriter writer = XMLOutputFactory.newInstance().createXMLStreamWriter(written);
        return round -> {
            reader.nextTag();
            writer.writeStartElement(reader.getLocalName());
            writer.writeAttribute("from", reader.getName() + reader.getAttributeValue(null, "n"));
            writer.flush();
            reader.nextTag();
            return written;
        };
    }

    /** The stream describes each class once, before the image. */
    private static Exhibit objects(Path file) throws Exception {
        try (ObjectOutputStream out = new ObjectOutputStream(Files.newOutputStream(file))) {
            for (int round = 0; round <= MOST_ROUNDS; round++) {
                String name = "proxy " + round;
                InvocationHandler handler = (InvocationHandler & Serializable) (proxy, method, arguments) -> name;
                out.writeObject(new Sample(round, DayOfWeek.FRIDAY.plus(round), new ArrayList<>(List.of(round - 1))));
                out.writeObject(Proxy.newProxyInstance(
                        Workshop.class.getClassLoader(), new Class<?>[] {Exhibit.class}, handler));
            }
        }
        ObjectInputStream in = new ObjectInputStream(Files.newInputStream(file));
        return round -> List.of(in.readObject(), ((Exhibit) in.readObject()).step(round));
    }

    /** The mapping begins in the middle of a page, and outlasts its channel. */
    private static Exhibit mapped(Path file) throws Exception {
        ByteBuffer bytes = ByteBuffer.allocate(40_000);
        while (bytes.hasRemaining()) {
            bytes.putInt(bytes.position());
        }
        Files.write(file, bytes.array());
        try (FileChannel channel = FileChannel.open(file)) {
            IntBuffer numbers = channel.map(FileChannel.MapMode.READ_ONLY, 5_000, 30_000)
                    .position(8)
                    .asIntBuffer();
            return round -> List.of(numbers.get(), numbers.get(numbers.limit() - 1 - round), numbers.isReadOnly());
        }
    }

    private static Exhibit classValue() {
        AtomicInteger computed = new AtomicInteger();
        ClassValue<Integer> numbers = new ClassValue<>() {
            @Override
            protected Integer computeValue(Class<?> type) {
                return computed.incrementAndGet();
            }
        };
        return round -> {
            List<Integer> values =
                    List.of(numbers.get(int.class), numbers.get(Sample[].class), numbers.get(String.class));
            numbers.remove(String.class);
            return values;
        };
    }

    private static Exhibit threadGroup() {
        ThreadGroup outer = new ThreadGroup("outer");
        ThreadGroup inner = new ThreadGroup(outer, "inner");
        ExecutorService pool = Executors.newSingleThreadExecutor(task -> {
            Thread thread = new Thread(inner, task);
            thread.setDaemon(true);
            return thread;
        });
        return round -> List.of(
                pool.submit(() -> Thread.currentThread().getThreadGroup()).get().equals(inner),
                inner.getParent().getName(),
                outer.activeCount(),
                outer.activeGroupCount());
    }

    /** Writing a picture to a stream leaves a shutdown hook of the JDK's. */
    private static Exhibit others() {
        Font font = new Font(Font.SERIF, Font.BOLD, 12);
        BreakIterator words = BreakIterator.getWordInstance();
        words.setText("one two three four five six");
        RandomGeneratorFactory<?> generators = RandomGeneratorFactory.of("Xoshiro256PlusPlus");
        return round -> List.of(
                font.getName() + font.getSize(),
                words.next(),
                generators.create(round).nextInt(),
                ImageIO.write(new BufferedImage(2, 2, BufferedImage.TYPE_INT_RGB), "png", new ByteArrayOutputStream()));
    }
}
