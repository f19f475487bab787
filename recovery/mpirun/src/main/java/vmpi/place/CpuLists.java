package vmpi.place;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Lists such as {@code 0,2-5}. */
public final class CpuLists {
    private static final Pattern RANGE = Pattern.compile("(\\d{1,5})(?:-(\\d{1,5}))?");

    private CpuLists() {}

    /** Throws {@link IllegalArgumentException} unless it is such a list. */
    public static List<Integer> parse(String list) {
        List<Integer> numbers = new ArrayList<>();
        for (String text : list.split(",", -1)) {
            Matcher range = RANGE.matcher(text.strip());
            if (!range.matches()) {
                throw new IllegalArgumentException("\"" + list + "\" is not a list of cores");
            }
            int first = Integer.parseInt(range.group(1));
            int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
            IntStream.rangeClosed(Math.min(first, last), Math.max(first, last)).forEach(numbers::add);
        }
        return numbers;
    }

    static String checked(String list) {
        parse(list);
        return list;
    }
}
