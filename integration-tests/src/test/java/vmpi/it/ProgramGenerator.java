package vmpi.it;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Writes a program from a seed. Its methods hold values of every type in variables and operands while they call each other,
 * and in the end MPI, from within loops, handlers, monitors, constructors and lambdas. Some of those calls throw. Many of its objects never escape, so
 * that the compiler removes them. Its argument is the number of rounds.
 */
final class ProgramGenerator {
    private static final int METHODS = 4;

    private final SplittableRandom dice;
    private final StringBuilder source = new StringBuilder();
    private final List<String> values = new ArrayList<>();
    private int names;
    private int method;
    private int callsLeft;

    private ProgramGenerator(long seed) {
        dice = new SplittableRandom(seed);
    }

    static String generate(String name, long seed) {
        return new ProgramGenerator(seed).program(name);
    }

    private String program(String name) {
        source.append("""
                import java.util.*;
                import mpi.*;
                public class %s {
                  record Pair(long left, long right) {}
                  static final class Cell { long value; Cell(long value) { this.value = value; } }
                  static final class Caller { final long got; Caller(long a) { long b = a * 3; got = m0(a) + b; } }
                  static final class Skip extends RuntimeException { Skip() { super(null, null, false, false); } }
                  static final Object LOCK = new Object();
                  static long digest, calls;
                  public static void main(String[] args) throws MPIException {
                    MPI.Init(args);
                    int rounds = Integer.parseInt(args[0]);
                    for (int round = 0; round < rounds; round++) {
                      try { digest += m%d(round); } catch (Skip e) { digest += round; }
                      digest = digest * 31 + (Thread.holdsLock(LOCK) ? 1 : 0);
                      if (round %% (rounds / 50 + 1) == 0 && MPI.COMM_WORLD.getRank() == 0) System.out.println(digest);
                    }
                    System.out.print(MPI.COMM_WORLD.getRank() == 0 ? digest + "\\n" : "");
                    MPI.Finalize();
                  }
                  static long m0(long a) {
                    Cell cell = new Cell(a);
                    long[] sum = {a};
                    try { MPI.COMM_WORLD.allReduce(sum, 1, MPI.LONG, MPI.SUM); } catch (MPIException e) { throw new Error(e); }
                    if (Long.hashCode(sum[0] * 0x9E3779B97F4A7C15L + ++calls) %% 7 == 0) throw new Skip();
                    return sum[0] ^ cell.value >>> 3;
                  }
                """.formatted(name, METHODS));
        for (method = 1; method <= METHODS; method++) {
            values.clear();
            values.add("a");
            callsLeft = 2;
            source.append(dice.nextInt(4) == 0 ? "static synchronized " : "static ");
            source.append("long m" + method + "(long a) {\nlong r = a;\n");
            block(2);
            source.append("r += m" + (method - 1) + "(r);\nreturn r + " + everything() + ";\n}\n");
        }
        return source + "}\n";
    }

    private void block(int depth) {
        for (int left = dice.nextInt(2, 6); left > 0; left--) {
            statement(depth);
        }
    }

    private void nested(String head, int depth, String tail) {
        int outer = values.size();
        source.append(head + " {\n");
        block(depth - 1);
        source.append("r = r * 7 + " + everything() + ";\n} " + tail + "\n");
        values.subList(outer, values.size()).clear();
    }

    private void statement(int depth) {
        String name = "v" + names++;
        switch (dice.nextInt(depth > 0 ? 16 : 9)) {
            case 0 -> declare("int " + name + " = (int) " + value(2), name);
            case 1 -> declare("double " + name + " = " + value(2) + " / 7.0", "Double.doubleToLongBits(" + name + ")");
            case 2 -> declare("float " + name + " = " + value(2) + " % 1000 * 0.5f", "(long) (2 * " + name + ")");
            case 3 -> declare("Pair " + name + " = new Pair(" + value(2) + ", " + value(2) + ")", name + ".right()");
            case 4 -> declare("long[] " + name + " = {" + value(2) + ", 1}", name + "[0]++");
            case 5 ->
                declare(
                        "Cell " + name + " = " + value(1) + " % 2 == 0 ? null : new Cell(r)",
                        "(" + name + " == null ? 5 : " + name + ".value++)");
            case 6 -> declare("Long " + name + " = (long) " + value(2), name + ".longValue()");
            case 7 -> declare("char " + name + " = (char) " + value(1), name);
            case 8 -> source.append("r ^= " + value(3) + ";\n");
            case 9 -> nested("if (" + value(1) + " % 3 != 0)", depth, "");
            case 10 -> nested("for (long " + name + " : List.of(r))", depth, "");
            case 11 -> nested("synchronized (" + (dice.nextBoolean() ? "LOCK" : "new Object()") + ")", depth, "");
            case 12 -> nested("try", depth, "finally { r += 3; digest += r; }");
            case 13, 14 -> nested("try", depth, "catch (Skip " + name + ") { r += " + everything() + "; }");
            default -> nested("try { r += 9 / (r & 1); } catch (ArithmeticException " + name + ")", depth, "");
        }
    }

    private void declare(String declaration, String use) {
        source.append(declaration + ";\n");
        values.add(use);
    }

    private String value(int depth) {
        int kind = dice.nextInt(depth > 0 ? 8 : 2);
        if (kind >= 5 && callsLeft-- <= 0) {
            kind = 1;
        }
        String callee = "m" + dice.nextInt(Math.max(1, method - 1));
        return switch (kind) {
            case 0 -> "r";
            case 1 -> "(long) " + values.get(dice.nextInt(values.size()));
            case 2 -> "(" + value(depth - 1) + " * 31 + " + value(depth - 1) + ")";
            case 3 -> "(" + value(depth - 1) + " > 0 ? " + value(depth - 1) + " : " + value(depth - 1) + ")";
            case 4 -> "new Pair(" + value(depth - 1) + ", " + value(depth - 1) + ").right()";
            case 5 -> callee + "(" + value(depth - 1) + ")";
            case 6 -> "new Caller(" + value(depth - 1) + ").got";
            default ->
                "Optional.of(" + value(depth - 1) + ").map(x" + names + " -> " + callee + "(x" + names++
                        + ")).get().longValue()";
        };
    }

    private String everything() {
        return String.join(" + ", values);
    }
}
