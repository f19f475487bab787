package vmpi.vprotocol.image.jdk;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import vmpi.vprotocol.image.heap.Adapter;
import vmpi.vprotocol.image.heap.Recipe;

/** The adapter of a class whose objects are made anew from a recipe. */
record Remake<T>(Class<T> type, Function<T, List<?>> describe, Function<Recipe, Object> maker)
        implements Adapter.Remade {
    void addTo(Map<String, Adapter> adapters) {
        adapters.put(type.getName(), this);
    }

    @Override
    public List<?> recipeOf(Object object) {
        return describe.apply(type.cast(object));
    }

    @Override
    public Object make(Class<?> exact, Recipe recipe) {
        return maker.apply(recipe);
    }
}
