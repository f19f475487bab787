package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The long checks of images. Each runs only if its property is given, and {@code -Dimages.seed} is the first seed. */
@Timeout(value = 12, unit = TimeUnit.HOURS)
class ImageSoakIT {
    private static final int SEED = Integer.getInteger("images.seed", 0);
    private static final List<String> PROTOCOLS = List.of(Jobs.PESSIMIST, "-Dmpi.vprotocol=sender-based");

    @RegisterExtension
    final Jobs jobs = new Jobs();

    private final Restores restores = new Restores(jobs);

    /** By turns: at every call in the interpreter, at every call in compiled code, and in code that has warmed up. */
    @Test
    @EnabledIfSystemProperty(named = "images.programs", matches = "\\d+")
    void generatedProgramsAreRestored() throws IOException {
        int kills = 0;
        for (int seed = SEED; seed < SEED + Integer.getInteger("images.programs"); seed++) {
            String program = restores.generate(seed);
            String protocol = PROTOCOLS.get(seed % 2);
            kills += switch (seed % 3) {
                case 0 -> restores.atEveryCall(protocol, "-Xint", program + " 1");
                case 1 -> restores.atEveryCall(protocol, RestoresIT.COMPILED, program + " 1");
                default ->
                    restores.under(
                            protocol + " -Dmpi.checkpoint.interval=500ms --chaos rank=0,saves=4",
                            2,
                            program + " 150000");
            };
        }
        System.out.println(kills + " restores");
        assertThat(kills).isPositive();
    }

    @Test
    @EnabledIfSystemProperty(named = "images.kills", matches = "\\d+")
    void unchangedProgramsOutliveKillsAtRandomMoments() throws IOException {
        List<String> programs = List.of(
                "images.Menagerie 600",
                "images.Streamer 2500",
                "images.Acrobat 6000",
                "images.Handles 800",
                "images.Librarian 3000 jul log4j1 logback math guava",
                "images.Torrent 100000 12000",
                "Jacobi");
        int kills = 0;
        for (int seed = SEED; kills < Integer.getInteger("images.kills"); seed++) {
            String program = programs.get(seed % programs.size());
            // Non-blocking collectives and windows make choices.
            String protocol = program.contains("Handles") ? Jobs.PESSIMIST : PROTOCOLS.get(seed % 2);
            String chaos =
                    " -Dmpi.checkpoint.interval=100ms -Dmpi.vprotocol.max.size=64m --max-restarts 30 --chaos every=400ms,kills=20,seed=";
            kills += restores.under(protocol + chaos + seed, 2, "programs." + program);
        }
        System.out.println(kills + " kills");
    }
}
