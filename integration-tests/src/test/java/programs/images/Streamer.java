package programs.images;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.DataOutputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.RandomAccessFile;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Scanner;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import mpi.MPI;

/** Keeps readers, writers, channels and compressed streams open, and reads standard input. Argument: rounds. */
public final class Streamer {
    private Streamer() {}

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        boolean isFirst = MPI.COMM_WORLD.getRank() == 0;
        Path folder = Files.createDirectory(Path.of("rank" + MPI.COMM_WORLD.getRank()));
        Random random = new Random(5);
        String lines =
                random.ints(40_000, 0, 500).mapToObj(n -> "line " + n + "\n").collect(Collectors.joining());
        Path text = Files.writeString(folder.resolve("in.txt"), lines);
        try (Writer out =
                new OutputStreamWriter(new GZIPOutputStream(Files.newOutputStream(folder.resolve("in.gz"))), UTF_8)) {
            out.write(lines);
        }
        try (BufferedReader reader = Files.newBufferedReader(text);
                Scanner scanner = new Scanner(text.toFile(), UTF_8);
                InputStream unzipped =
                        new GZIPInputStream(new BufferedInputStream(new FileInputStream(folder + "/in.gz")));
                PrintWriter writer = new PrintWriter(Files.newBufferedWriter(folder.resolve("out.txt")));
                DataOutputStream appender = new DataOutputStream(
                        new BufferedOutputStream(new FileOutputStream(folder + "/out.bin", true)));
                ObjectOutputStream objects = new ObjectOutputStream(new FileOutputStream(folder + "/out.ser"));
                OutputStream zipped = new GZIPOutputStream(new FileOutputStream(folder + "/out.gz"));
                ZipOutputStream archive = new ZipOutputStream(Files.newOutputStream(folder.resolve("out.zip")));
                RandomAccessFile table = new RandomAccessFile(folder + "/table", "rw");
                FileChannel channel = FileChannel.open(
                        folder.resolve("channel"),
                        StandardOpenOption.CREATE,
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE)) {
            BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8), 16);
            ZipEntry entry = new ZipEntry("entry");
            entry.setTime(0);
            archive.putNextEntry(entry);
            Map<String, Exhibit> all = new LinkedHashMap<>();
            all.put(
                    "readers",
                    round -> Arrays.asList(
                            reader.skip(5000),
                            reader.readLine(),
                            scanner.nextLine(),
                            isFirst ? input.skip(round < 9 ? 9000 : 0) + input.readLine() : ""));
            all.put("writers", round -> {
                writer.printf("round %d%n", round);
                appender.writeLong(round);
                objects.writeObject(new ArrayList<>(List.of(round, "shared")));
                return Files.size(folder.resolve("out.txt")) + " " + appender.size();
            });
            all.put("compressed", round -> {
                byte[] piece = unzipped.readNBytes(30_011);
                zipped.write(piece);
                archive.write(piece);
                return Arrays.hashCode(piece);
            });
            all.put("random access", round -> {
                table.writeInt(round);
                channel.write(ByteBuffer.allocate(8).putLong(0, round));
                ByteBuffer first = ByteBuffer.allocate(8);
                channel.read(first, 0);
                return List.of(table.getFilePointer(), channel.position(), first.getLong(0));
            });
            Exhibit.show(all, Integer.parseInt(args[0]));
        }
        MPI.Finalize();
    }
}
