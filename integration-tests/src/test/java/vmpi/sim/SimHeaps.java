package vmpi.sim;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import vmpi.pml.host.HostPml;
import vmpi.vprotocol.image.heap.Adapter;
import vmpi.vprotocol.image.heap.Catalog;
import vmpi.vprotocol.image.heap.Constants;
import vmpi.vprotocol.image.heap.MemoryImage;
import vmpi.vprotocol.image.heap.Survey;
import vmpi.vprotocol.image.jdk.ClassPolicy;
import vmpi.vprotocol.image.jdk.Logging;
import vmpi.vprotocol.image.jdk.OtherThreads;
import vmpi.vprotocol.image.jvm.Obstacle;

/** Saves and restores objects with the production code. A job's heaps are kept here, since they would not fit its tiny disk. */
final class SimHeaps {
    private final List<MemoryImage> heaps = new ArrayList<>();
    private final Set<Class<?>> met = new LinkedHashSet<>();
    private final Catalog.Policy policy = new ClassPolicy(new OtherThreads(), new Logging(), Stream::empty);
    private final Catalog catalog = new Catalog(this::adapterFor);

    /** Returns the number of the copy. Each process has {@code own} objects in the same order, which are not copied. */
    int save(Object root, List<Object> own) {
        MemoryImage heap;
        int known;
        // A class's constants are known only once it has been met.
        do {
            known = met.size();
            heap = new MemoryImage();
            try (Survey survey = new Survey(catalog, constants(own))) {
                survey.addRoot("the rank", root);
                heap.write(survey);
            } catch (Obstacle e) {
                throw new AssertionError(e);
            }
        } while (met.size() > known);
        heaps.add(heap);
        return heaps.size() - 1;
    }

    Object restore(int number, List<Object> own) {
        return heaps.get(number).read(catalog, constants(own)).next();
    }

    private Constants constants(List<Object> own) {
        Constants constants = new Constants();
        met.forEach(constants::learn);
        IntStream.range(0, own.size()).forEach(i -> constants.bind("own " + i, own.get(i)));
        return constants;
    }

    private Adapter adapterFor(Class<?> type) {
        Obstacle.require(type != Job.class && type != HostPml.class, "it holds what lies below the program");
        for (Class<?> owner = type; owner != null && !owner.isHidden(); owner = owner.getSuperclass()) {
            met.add(owner);
        }
        return policy.adapterFor(type);
    }
}
