package vmpi.vprotocol.image.jdk;

import java.security.Provider;
import java.security.Security;
import java.time.DayOfWeek;
import java.time.ZoneOffset;
import java.time.temporal.WeekFields;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGeneratorFactory;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.capture.strand.Runner;
import vmpi.vprotocol.capture.strand.Strand;
import vmpi.vprotocol.capture.strand.StrandCopies;
import vmpi.vprotocol.image.heap.Adapter;
import vmpi.vprotocol.image.heap.Recipe;
import vmpi.vprotocol.image.jvm.Jvm;
import vmpi.vprotocol.image.jvm.Obstacle;

/** For values that the JDK keeps one of, or that hold something of the JVM's. */
final class ValueAdapters {
    private ValueAdapters() {}

    static void addTo(Map<String, Adapter> adapters) {
        new Remake<>(
                        Currency.class,
                        money -> List.of(money.getCurrencyCode()),
                        recipe -> Currency.getInstance(recipe.text()))
                .addTo(adapters);
        new Remake<>(
                        ZoneOffset.class,
                        offset -> List.of(offset.getTotalSeconds()),
                        recipe -> ZoneOffset.ofTotalSeconds(recipe.integer()))
                .addTo(adapters);
        new Remake<>(WeekFields.class, ValueAdapters::describe, ValueAdapters::weeksOf).addTo(adapters);
        new Remake<>(
                        Jvm.type("java.time.temporal.WeekFields$ComputedDayOfField"),
                        ValueAdapters::describeWeekField,
                        recipe -> Jvm.get(weeksOf(recipe.list()), recipe.text()))
                .addTo(adapters);
        new Remake<>(Provider.class, ValueAdapters::describe, recipe -> Security.getProvider(recipe.text()))
                .addTo(adapters);
        new Remake<>(
                        Jvm.type("java.util.random.RandomGeneratorFactory"),
                        factory -> List.of(((RandomGeneratorFactory<?>) factory).name()),
                        recipe -> RandomGeneratorFactory.of(recipe.text()))
                .addTo(adapters);
        new Remake<>(
                        Strand.class,
                        strand -> List.of(StrandCopies.describe(strand)),
                        recipe -> StrandCopies.strand(recipe.bytes()))
                .addTo(adapters);
        new Remake<>(
                        Runner.class,
                        runner -> List.of(StrandCopies.describe(runner)),
                        recipe -> StrandCopies.runner(recipe.bytes()))
                .addTo(adapters);
        // These fields only serve caches.
        new Without("java.util.ResourceBundle", "cacheKey").addTo(adapters);
        new Without("java.text.RuleBasedCollator", "sourceCursor", "targetCursor").addTo(adapters);
        new Without("java.awt.Image", "surfaceManager").addTo(adapters);
        // The id of a thread, by which that finds its count faster. Another thread may have it after a restore.
        new Without("java.util.concurrent.locks.ReentrantReadWriteLock$Sync$HoldCounter", "tid").addTo(adapters);
        new Levels().addTo(adapters);
        new Fonts().addTo(adapters);
        new Throwables().addTo(adapters);
        new References().addTo(adapters);
    }

    private static List<?> describe(WeekFields weeks) {
        return List.of(weeks.getFirstDayOfWeek().getValue(), weeks.getMinimalDaysInFirstWeek());
    }

    private static WeekFields weeksOf(Recipe recipe) {
        return WeekFields.of(DayOfWeek.of(recipe.integer()), recipe.integer());
    }

    /** Its name, such as {@code WeekOfYear}, is that of the field that holds it, but for the first letter. */
    private static List<?> describeWeekField(Object field) {
        String name = (String) Jvm.get(field, "name");
        return List.of(
                describe((WeekFields) Jvm.get(field, "weekDef")),
                Character.toLowerCase(name.charAt(0)) + name.substring(1));
    }

    private static List<?> describe(Provider provider) {
        Obstacle.require(!Jvm.isOfProgram(provider.getClass()), "it holds a security provider of its own");
        return List.of(provider.getName());
    }

    /** The JVM's own record of the stack is turned into the elements that a program would get from it. */
    private static final class Throwables extends Without {
        Throwables() {
            super("java.lang.Throwable", "backtrace");
        }

        @Override
        public @Nullable Object stateOf(Object thrown) {
            Jvm.call(Throwable.class, thrown, "getOurStackTrace");
            if (thrown instanceof NullPointerException) {
                Jvm.call(NullPointerException.class, thrown, "getMessage");
            }
            return null;
        }
    }

    /** The standard levels are constants. {@code Level.parse} must know the others too. */
    private static final class Levels extends Without {
        Levels() {
            super("java.util.logging.Level");
        }

        @Override
        public Object stateOf(Object level) {
            return true;
        }

        @Override
        public void finish(Object level, Object state) {
            Jvm.call(Jvm.type("java.util.logging.Level$KnownLevel"), null, "add", level);
        }
    }

    /** A font finds its glyphs again by its name. */
    private static final class Fonts extends Without {
        Fonts() {
            super("java.awt.Font", "font2DHandle", "peer", "pData", "flmref");
        }

        @Override
        public @Nullable Object stateOf(Object font) {
            Obstacle.require(!(Boolean) Jvm.get(font, "createdFont"), "it holds a font that it has made from a file");
            return null;
        }
    }

    /** What is weakly reachable is saved too. The collector may clear it after a restore as it might have before. */
    private static final class References extends Without {
        References() {
            super("java.lang.ref.Reference", "discovered");
        }

        @Override
        public @Nullable Object stateOf(Object reference) {
            Obstacle.require(
                    !reference.getClass().getName().startsWith("jdk."),
                    "it holds a resource that the JDK must release");
            return null;
        }
    }
}
