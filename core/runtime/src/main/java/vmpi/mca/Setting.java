package vmpi.mca;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * The one declaration of a setting, which users give as {@code -Dmpi.a.b=v} or {@code --mca a_b v}.
 *
 * @param defaultValue as a user would type it
 * @param unit what a value looks like, to complete "expected ..."
 * @param parser throws {@link IllegalArgumentException} or {@link ArithmeticException} at a bad value
 */
public record Setting<T>(String name, String defaultValue, String unit, String help, Function<String, T> parser) {
    public static Setting<String> text(String name, String defaultValue, String help) {
        return new Setting<>(name, defaultValue, "text", help, Function.identity());
    }

    public static Setting<String> oneOf(String name, List<String> values, String help) {
        return new Setting<>(name, values.get(0), String.join(" or ", values), help, text -> {
            String value = text.toLowerCase(Locale.ROOT);
            require(values.contains(value));
            return value;
        });
    }

    public static Setting<Boolean> flag(String name, boolean defaultValue, String help) {
        return new Setting<>(name, String.valueOf(defaultValue), "true or false", help, Units::parseFlag);
    }

    public static Setting<Integer> count(String name, int defaultValue, int min, int max, String help) {
        return new Setting<>(name, String.valueOf(defaultValue), "a number from " + min + " to " + max, help, text -> {
            int value = Integer.parseInt(text);
            require(value >= min && value <= max);
            return value;
        });
    }

    public static Setting<Long> bytes(String name, String defaultValue, long min, long max, String help) {
        String range = max == Long.MAX_VALUE
                ? "a size such as 512m or 8g" + (min > 0 ? ", at least " + Units.bytes(min) : "")
                : "a size from " + Units.bytes(min) + " to " + Units.bytes(max);
        return new Setting<>(name, defaultValue, range, help, text -> {
            long value = Units.parseBytes(text);
            require(value >= min && value <= max);
            return value;
        });
    }

    public static Setting<Duration> duration(String name, String defaultValue, String help) {
        return new Setting<>(name, defaultValue, "a time such as 500ms, 30s, 10m or 2h", help, Units::parseDuration);
    }

    T parse(String text) {
        try {
            return parser.apply(text.strip());
        } catch (IllegalArgumentException | ArithmeticException e) {
            throw new ConfigurationException(name + " is \"" + text + "\"; expected " + unit + ".");
        }
    }

    private static void require(boolean valid) {
        if (!valid) {
            throw new IllegalArgumentException();
        }
    }
}
