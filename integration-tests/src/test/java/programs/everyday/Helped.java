package programs.everyday;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import mpi.MPI;

/**
 * Rank 0 waits for a message that a helper thread sends once a child process has ended, and where there are virtual
 * threads, for one that such a thread sends once a child has connected to it. With an argument, it leaves out the first, and then waits for a message that nobody sends.
 */
public final class Helped {
    private static final String SECONDS = "3";

    private Helped() {}

    public static void main(String[] args) throws Exception {
        MPI.InitThread(args, MPI.THREAD_MULTIPLE);
        if (args.length == 0) {
            new Thread(sendAfter(
                            () -> new ProcessBuilder("sleep", SECONDS).start().waitFor()))
                    .start();
            receive();
        }
        if (Runtime.version().feature() >= 21) {
            try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, sendAfter(server::accept));
                String connect = "sleep " + SECONDS + "; : >/dev/tcp/127.0.0.1/" + server.getLocalPort();
                new ProcessBuilder("bash", "-c", connect).start();
                receive();
            }
        }
        if (args.length > 0) {
            receive();
        }
        MPI.Finalize();
    }

    private static Runnable sendAfter(Callable<Object> wait) {
        return new FutureTask<>(() -> {
            wait.call();
            MPI.COMM_WORLD.send(new byte[1], 1, MPI.BYTE, 0, 0);
            return null;
        });
    }

    private static void receive() throws Exception {
        MPI.COMM_WORLD.recv(new byte[1], 1, MPI.BYTE, 0, 0);
    }
}
