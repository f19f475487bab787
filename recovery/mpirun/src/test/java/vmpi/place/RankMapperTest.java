package vmpi.place;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import vmpi.mca.Settings;

class RankMapperTest {
    @ParameterizedTest
    @CsvSource({
        "a:2;b:2,     slot,         map,  0, aabb",
        "a;b:1,       core,         map,  0, aaaab",
        "a:2;b:2,     slot,         map,  3, aab",
        "a:2;b:2,     slot,         map,  7, aaaabbb",
        "a:2;b:2,     slot,         node, 4, abab",
        "a:1;b:3,     node,         map,  4, abbb",
        "a:2;b:2,     node,         slot, 3, aab",
        "a max_slots=1;b:1, slot,   map,  4, abbb",
        "a;b,         ppr:3:node,   map,  0, aaabbb",
        "a;b,         ppr:1:socket, map,  0, aabb",
        "a:1;b:2,     node,         map,  6, ababab",
        "a:4;b:4,     ppr:2:socket, socket:span, 0, aabbaabb",
        "a;b;a,       seq,          map,  3, aba",
        "a:2;b:2,     slot:PE=2,    map,  0, aabb",
        "a;b,         slot:PE=2,    map,  0, aabb"
    })
    void ranksGoWhereOpenMpiPutsThem(String hosts, String mapBy, String rankBy, int ranks, String expected) {
        assertThat(String.join("", map(hosts, mapBy, rankBy, ranks))).isEqualTo(expected);
    }

    @Test
    void limitsAreKept() {
        assertThatThrownBy(() -> map("a max_slots=2", "slot", "map", 3))
                .hasMessageContaining("no room for 1 of the 3 ranks");
        assertThatThrownBy(() -> map("a;b", "ppr:1:node", "map", 3)).hasMessageContaining("1 for each node");
    }

    private static List<String> map(String hosts, String mapBy, String rankBy, int ranks) {
        Settings settings = Settings.DEFAULTS.with(Mapping.MAP_BY, mapBy).with(Mapping.RANK_BY, rankBy);
        return new RankMapper(settings, (host, unit) -> unit == Unit.SOCKET ? 2 : 4)
                .map(HostLists.ofText(hosts.replace(';', '\n'), "hosts"), ranks).stream()
                        .map(Slots::host)
                        .toList();
    }
}
