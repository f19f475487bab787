package vmpi.mca;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;

/** The components of one kind, and the choice among them. */
public final class Framework<C extends Component> {
    private final Setting<String> selector;
    private final List<C> components = new ArrayList<>();

    public Framework(Setting<String> selector, Iterable<C> candidates) {
        this.selector = selector;
        candidates.forEach(components::add);
        // The lambdas inside Comparator's own methods are made anew at each start.
        components.sort((a, b) -> a.priority() == b.priority()
                ? a.name().compareTo(b.name())
                : Integer.compare(b.priority(), a.priority()));
    }

    /** Finds the components on the class path. */
    public static <C extends Component> Framework<C> load(Class<C> kind, Setting<String> selector) {
        return new Framework<>(selector, ServiceLoader.load(kind));
    }

    /** All components, highest priority first. */
    public List<C> components() {
        return List.copyOf(components);
    }

    public Optional<C> find(String name) {
        return components.stream().filter(c -> c.name().equalsIgnoreCase(name)).findFirst();
    }

    /** The component that the settings name, or else the one with the highest priority. */
    public C select(Settings settings) {
        String name = settings.get(selector);
        if (name.isEmpty() && !components.isEmpty()) {
            return components.get(0);
        }
        return find(name).orElseThrow(() -> unknown(name));
    }

    /** The selector, and the settings of every component. */
    public List<Setting<?>> settings() {
        List<Setting<?>> all = new ArrayList<>(List.of(selector));
        components.forEach(component -> all.addAll(component.settings()));
        return all;
    }

    private ConfigurationException unknown(String name) {
        List<String> known = components.stream().map(Component::name).sorted().toList();
        return new ConfigurationException(
                selector.name() + " is \"" + name + "\", which is unknown. Known: " + String.join(", ", known) + ".");
    }
}
