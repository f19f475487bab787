package vmpi.it;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/** Finds a process's listening TCP sockets. */
final class Ports {
    private static final String LISTENING = "0A";

    private Ports() {}

    static List<InetSocketAddress> listenedAt(ProcessHandle process) throws IOException {
        Path proc = Path.of("/proc/" + process.pid());
        Set<String> open = new HashSet<>();
        for (File descriptor : proc.resolve("fd").toFile().listFiles()) {
            if (Files.isSymbolicLink(descriptor.toPath())) {
                open.add(Files.readSymbolicLink(descriptor.toPath()).toString());
            }
        }
        List<InetSocketAddress> found = new ArrayList<>();
        for (String table : List.of("net/tcp", "net/tcp6")) {
            for (String line :
                    Files.exists(proc.resolve(table)) ? Files.readAllLines(proc.resolve(table)) : List.<String>of()) {
                String[] columns = line.strip().split("[\\s:]+", -1);
                if (columns[5].equals(LISTENING) && open.contains("socket:[" + columns[13] + "]")) {
                    found.add(new InetSocketAddress(address(columns[1]), Integer.parseInt(columns[2], 16)));
                }
            }
        }
        return found;
    }

    private static InetAddress address(String hex) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(hex.length() / 2).order(ByteOrder.nativeOrder());
        for (int at = 0; at < hex.length(); at += 8) {
            bytes.putInt(HexFormat.fromHexDigits(hex, at, at + 8));
        }
        return InetAddress.getByAddress(bytes.array());
    }
}
