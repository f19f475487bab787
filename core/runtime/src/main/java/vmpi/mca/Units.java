package vmpi.mca;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;

/** Sizes, times and switches as people type and read them. */
public final class Units {
    private static final String SIZE_PREFIXES = "KMGTP";

    private Units() {}

    /** Reads {@code 4096}, {@code 64k}, {@code 1.5 GiB} and the like. Multiples are of 1024. */
    public static long parseBytes(String text) {
        int shift = switch (suffix(text)) {
            case "", "b" -> 0;
            case "k", "kb", "kib" -> 10;
            case "m", "mb", "mib" -> 20;
            case "g", "gb", "gib" -> 30;
            case "t", "tb", "tib" -> 40;
            default -> throw new IllegalArgumentException("not a size: " + text);
        };
        return scale(text, 1L << shift);
    }

    /** Reads {@code 250ms}, {@code 1.5s}, {@code 10m} or {@code 2h}. A bare number is seconds. */
    public static Duration parseDuration(String text) {
        Duration unit = switch (suffix(text)) {
            case "ms" -> Duration.ofMillis(1);
            case "", "s", "sec" -> Duration.ofSeconds(1);
            case "m", "min" -> Duration.ofMinutes(1);
            case "h" -> Duration.ofHours(1);
            default -> throw new IllegalArgumentException("not a time: " + text);
        };
        return Duration.ofNanos(scale(text, unit.toNanos()));
    }

    static boolean parseFlag(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "", "true", "yes", "on", "1" -> true;
            case "false", "no", "off", "0" -> false;
            default -> throw new IllegalArgumentException("not a switch: " + text);
        };
    }

    /** Such as {@code 12 B} or {@code 8.0 GiB}. */
    public static String bytes(long count) {
        int power = count < 1024 ? 0 : Math.min(SIZE_PREFIXES.length(), (63 - Long.numberOfLeadingZeros(count)) / 10);
        if (power == 0) {
            return count + " B";
        }
        // Each rank comes here as it starts, and String.format would load the locale data.
        long tenths = Math.round(10 * (count / Math.pow(1024, power)));
        return tenths / 10 + "." + tenths % 10 + " " + SIZE_PREFIXES.charAt(power - 1) + "iB";
    }

    /** Such as {@code 40 s}, {@code 12 min}, {@code 5 h} or {@code 3 days}. */
    public static String roughly(Duration time) {
        if (time.toMinutes() < 2) {
            return Math.max(0, time.toSeconds()) + " s";
        } else if (time.toHours() < 2) {
            return time.toMinutes() + " min";
        }
        return time.toDays() < 2 ? time.toHours() + " h" : time.toDays() + " days";
    }

    /** On Java 25, {@link BigDecimal} starts the common pool, whose size the program may be about to set. */
    private static long scale(String text, long unit) {
        String number = text.substring(0, numberLength(text));
        if (!number.contains(".")) {
            return Math.multiplyExact(Long.parseLong(number), unit);
        }
        return new BigDecimal(number)
                .multiply(BigDecimal.valueOf(unit))
                .toBigInteger()
                .longValueExact();
    }

    private static String suffix(String text) {
        return text.substring(numberLength(text)).strip().toLowerCase(Locale.ROOT);
    }

    private static int numberLength(String text) {
        int length = 0;
        while (length < text.length() && (Character.isDigit(text.charAt(length)) || text.charAt(length) == '.')) {
            length++;
        }
        return length;
    }
}
