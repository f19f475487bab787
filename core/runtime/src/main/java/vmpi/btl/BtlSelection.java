package vmpi.btl;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** Applies a list such as {@code self,vader} or {@code ^openib}, which was often written for another MPI. */
public final class BtlSelection {
    private BtlSelection() {}

    /** The components that {@code list} allows, and then, with a note, those without which the job could not run. */
    public static List<BtlComponent> apply(String list, List<BtlComponent> components, Consumer<String> note) {
        boolean exclude = list.startsWith("^");
        List<String> names = Arrays.stream(list.toLowerCase(Locale.ROOT).split("[\\^,\\s]+"))
                .filter(name -> !name.isEmpty())
                .toList();
        for (BtlComponent component : components) {
            boolean named = names.stream().anyMatch(name -> name.equals(component.name()) || component.isAlso(name));
            if (!names.isEmpty() && named == exclude && !component.name().equals("self")) {
                note.accept("mpi.btl is \"" + list + "\", which leaves no way between ranks; using " + component.name()
                        + " all the same.");
            }
        }
        return components;
    }
}
