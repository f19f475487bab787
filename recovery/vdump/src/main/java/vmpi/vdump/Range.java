package vmpi.vdump;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;

/** The numbers from {@code first} to {@code last}, typed as {@code 7}, {@code 7-9} or {@code 7-}. */
record Range(long first, long last) {
    private static final Pattern TEXT = Pattern.compile("(\\d{1,18})(-(\\d{1,18})?)?");

    boolean contains(long number) {
        return number >= first && number <= last;
    }

    static final class Parser implements CommandLine.ITypeConverter<Range> {
        @Override
        public Range convert(String text) {
            Matcher parts = TEXT.matcher(text.strip());
            if (!parts.matches()) {
                throw new CommandLine.TypeConversionException("expected N, N-M or N-, and not \"" + text + "\"");
            }
            long first = Long.parseLong(parts.group(1));
            if (parts.group(2) == null) {
                return new Range(first, first);
            }
            return new Range(first, parts.group(3) == null ? Long.MAX_VALUE : Long.parseLong(parts.group(3)));
        }
    }
}
