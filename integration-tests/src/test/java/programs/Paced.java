package programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.Arrays;

/** Runs another program, and holds it after a line such as "step 40" for as long as the hold "at-40" is closed. */
public final class Paced {
    private Paced() {}

    public static void main(String[] args) throws ReflectiveOperationException {
        System.setOut(new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8) {
            @Override
            public void println(String line) {
                super.println(line);
                Hold.pass("at-" + line.replaceFirst("\\D*(\\d*).*", "$1"));
            }
        });
        Class.forName(args[0]).getMethod("main", String[].class).invoke(null, (Object)
                Arrays.copyOfRange(args, 1, args.length));
    }
}
