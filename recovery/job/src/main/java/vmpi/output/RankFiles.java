package vmpi.output;

import java.nio.file.Path;
import java.util.Optional;

/** Where the ranks' streams go beside the {@link Console}. */
interface RankFiles {
    RankFiles NONE = (rank, channel) -> Optional.empty();

    Optional<Path> of(int rank, Console.Channel channel);
}
