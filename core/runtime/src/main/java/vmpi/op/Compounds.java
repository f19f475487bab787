package vmpi.op;

import vmpi.datatype.Basic;
import vmpi.memory.Element;
import vmpi.memory.Region;

/** The operators whose items have two parts. */
final class Compounds {
    private Compounds() {}

    /** Keeps the pair with the greater or lesser value, and of equal ones that with the lower index. */
    static void locate(boolean greatest, Basic pair, Region in, Region inOut) {
        Element value = pair.value();
        for (long at = 0; at < in.length(); at += pair.bytes()) {
            int order = compare(value, in, inOut, at);
            boolean wins =
                    order == 0 ? compare(Element.INT, in, inOut, at + value.bytes()) < 0 : (order > 0) == greatest;
            if (wins) {
                in.copyTo(at, inOut, at, pair.bytes());
            }
        }
    }

    static void multiply(Element part, Region in, Region inOut) {
        int width = part.bytes();
        for (long at = 0; at < in.length(); at += 2L * width) {
            double a = Scalars.real(part, in, at);
            double b = Scalars.real(part, in, at + width);
            double c = Scalars.real(part, inOut, at);
            double d = Scalars.real(part, inOut, at + width);
            Scalars.putReal(part, inOut, at, a * c - b * d);
            Scalars.putReal(part, inOut, at + width, a * d + b * c);
        }
    }

    private static int compare(Element element, Region left, Region right, long at) {
        if (element != Element.FLOAT && element != Element.DOUBLE) {
            return Long.compare(Scalars.integer(element, left, at), Scalars.integer(element, right, at));
        }
        double a = Scalars.real(element, left, at);
        double b = Scalars.real(element, right, at);
        return a == b ? 0 : Double.compare(a, b);
    }
}
