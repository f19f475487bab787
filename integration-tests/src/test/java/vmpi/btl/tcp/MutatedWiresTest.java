package vmpi.btl.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import vmpi.btl.FragmentPool;
import vmpi.btl.FragmentSizes;
import vmpi.control.ControlLink;
import vmpi.control.Notice;
import vmpi.control.Report;
import vmpi.it.Mutations;
import vmpi.it.StoredSample;
import vmpi.mca.Settings;
import vmpi.memory.FileRemoval;
import vmpi.memory.Region;
import vmpi.net.Link;
import vmpi.vprotocol.copy.Copier;
import vmpi.vprotocol.copy.Replica;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Disk;

/** The decoders of what crosses a socket. */
class MutatedWiresTest {
    @TempDir
    Path folder;

    private interface Party {
        void use(SocketChannel channel) throws IOException;
    }

    @Test
    void controlMessages() throws IOException {
        try (Selector selector = Selector.open()) {
            byte[] valid = record(channel -> {
                ControlLink<Report, Notice> link = new ControlLink<>(Link.plain(channel), Report.class, selector);
                link.send(new Notice.Layout(new int[] {0, 1}, new String[] {"a", "b"}, "b"));
                link.send(new Notice.Welcome(
                        1,
                        2,
                        new int[] {0, 2},
                        3,
                        true,
                        Map.of("k", "v"),
                        "m",
                        "l",
                        "g",
                        4,
                        5,
                        "s",
                        6,
                        new Notice.Layout(new int[0], new String[0], "")));
                link.send(new Notice.OutputMark(new long[] {1, 2}));
                link.flush();
            });
            drive(valid, channel -> {
                ControlLink<Notice, Report> link = new ControlLink<>(Link.plain(channel), Notice.class, selector);
                selector.selectNow();
                for (int taken = 0; taken < 3; ) {
                    taken += link.receive() == null ? 0 : 1;
                }
            });
        }
    }

    @Test
    void fragments() throws IOException {
        FragmentPool pool = new FragmentPool(FragmentSizes.of(Settings.DEFAULTS));
        byte[] valid = record(channel -> {
            FrameStream stream = new FrameStream(Link.plain(channel), pool);
            for (int length : new int[] {3, 100, 5000}) {
                stream.write(pool.user().pointAt(Region.of(new byte[length])));
            }
            stream.flush();
        });
        drive(valid, channel -> {
            FrameStream stream = new FrameStream(Link.plain(channel), pool);
            for (int taken = 0; taken < 3; taken++) {
                while (!stream.hasFrame()) {
                    stream.fill((peer, fragment) -> {}, 0);
                }
                assertThat(stream.take().length()).isBetween(0, pool.sizes().longestPayload());
            }
        });
    }

    @Test
    void copiesOfLogs() throws IOException {
        LogLimits limits = LogLimits.of(Settings.DEFAULTS);
        ByteArrayOutputStream batch = new ByteArrayOutputStream();
        try (Disk disk = new FileDisk(StoredSample.unpack(folder.resolve("job")))) {
            Copier copier = new Copier(disk, 1, limits, new DataInputStream(new ByteArrayInputStream(new byte[64])));
            copier.cut(2, true);
            copier.write(new DataOutputStream(batch), true);
        }
        Path copy = folder.resolve("copy");
        int refused = 0;
        for (int seed = 0; seed < Mutations.ROUNDS / 2; seed++) {
            byte[] bytes = Mutations.mutate(batch.toByteArray(), seed);
            try (Disk disk = new FileDisk(copy);
                    Replica replica = new Replica(disk, 1, limits)) {
                DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
                refused += Mutations.refuses(
                                "seed " + seed, () -> replica.apply(in), IOException.class, DamagedLogException.class)
                        ? 1
                        : 0;
            }
            FileRemoval.deleteQuietly(copy);
        }
        assertThat(refused).isPositive();
    }

    private byte[] record(Party sender) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        connect(sender, channel -> Channels.newInputStream(channel).transferTo(bytes));
        return bytes.toByteArray();
    }

    private void drive(byte[] valid, Party reader) throws IOException {
        connect(channel -> channel.write(ByteBuffer.wrap(valid)), reader);
        int refused = 0;
        for (int seed = 0; seed < Mutations.ROUNDS * 5; seed++) {
            ByteBuffer bytes = ByteBuffer.wrap(Mutations.mutate(valid, seed));
            refused += Mutations.refuses(
                            "seed " + seed, () -> connect(channel -> channel.write(bytes), reader), IOException.class)
                    ? 1
                    : 0;
        }
        assertThat(refused).isPositive();
    }

    /** The sender writes and hangs up, and then the reader reads. */
    private void connect(Party sender, Party reader) throws IOException {
        Path path = folder.resolve("socket");
        try (ServerSocketChannel server =
                        ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of(path));
                SocketChannel near = SocketChannel.open(server.getLocalAddress());
                SocketChannel far = server.accept()) {
            sender.use(near);
            near.shutdownOutput();
            reader.use(far);
        } finally {
            Files.delete(path);
        }
    }
}
