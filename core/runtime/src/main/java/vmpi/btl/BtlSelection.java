package vmpi.btl;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** Applies a list such as {@code self,vader} or {@code ^openib}, which was often written for another MPI. */
public final class BtlSelection {
    private BtlSelection() {}

    /**
     * The components that {@code list} allows and the job can use. One that the job needs is added, with a note, even
     * if the list leaves it out.
     */
    public static List<BtlComponent> apply(
            String list, List<BtlComponent> components, boolean spansHosts, Consumer<String> note) {
        List<BtlComponent> chosen = new ArrayList<>();
        boolean reachesAll = false;
        for (BtlComponent component : components) {
            boolean self = component.name().equals("self");
            if (self || (!reachesAll && (list.isBlank() || allows(list, component)))) {
                chosen.add(component);
                reachesAll |= !self && (component.crossesHosts() || !spansHosts);
            }
        }
        if (!reachesAll) {
            BtlComponent needed = components.stream()
                    .filter(component -> !component.name().equals("self") && component.crossesHosts() == spansHosts)
                    .findFirst()
                    .orElseThrow();
            note.accept("mpi.btl is \"" + list + "\", which leaves some ranks unreachable; using " + needed.name()
                    + " all the same.");
            chosen.add(needed);
        }
        return chosen;
    }

    private static boolean allows(String list, BtlComponent component) {
        boolean named = Arrays.stream(list.toLowerCase(Locale.ROOT).split("[\\^,\\s]+"))
                .anyMatch(name -> name.equals(component.name()) || component.isAlso(name));
        return named != list.strip().startsWith("^");
    }
}
