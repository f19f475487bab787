package vmpi.place;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HostListsTest {
    @Test
    void aHostfileIsReadAsPeopleTypeIt() {
        String text =
                "# cluster\r\nN1\r\n\r\n n1\t# again\r\nn2\tSLOTS = 4  max-slots=6\r\nme@n3:2\r\nn4 max_slots=3\r\nn5 Port=2222 username = you";
        assertThat(HostLists.toText(HostLists.merge(HostLists.ofText(text, "hosts")))
                        .lines())
                .containsExactly(
                        "N1 slots=2",
                        "n2 slots=4 max_slots=6",
                        "me@n3 slots=2",
                        "n4 slots=3 max_slots=3",
                        "you@n5 port=2222");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "n2 slots=many",
                "n2 slot=2",
                "n2:0",
                "-oProxyCommand=x",
                "n2;reboot",
                "n2 slots=3 max_slots=2",
                "n2 4",
                "n2 port=70000",
                "n2 username=-oProxyCommand"
            })
    void aBadLineIsNamed(String line) {
        assertThatThrownBy(() -> HostLists.ofText("n1\n" + line, "hosts")).hasMessageStartingWith("hosts, line 2: ");
    }

    @Test
    void anAddressOfIpv6HasItsSlotsAfterBrackets() {
        assertThat(HostLists.merge(HostLists.ofText("fd00::1 slots=2\n[fd00::2]:4\n", "hosts")).stream()
                        .map(slots -> slots.host() + " " + slots.count()))
                .containsExactly("fd00::1 2", "fd00::2 4");
    }

    @Test
    void aBareNameInAnOptionIsOneSlot() {
        assertThat(HostLists.toText(HostLists.merge(HostLists.ofOption("a,b:2, a")))
                        .lines())
                .containsExactly("a slots=2", "b slots=2");
    }

    @Test
    void aSlurmAllocationIsSpeltOut() {
        Map<String, String> environment =
                Map.of("SLURM_JOB_NODELIST", "n[08-10,7],r[1-2]x[3],big", "SLURM_TASKS_PER_NODE", "2(x3),1(x3),8");
        assertThat(BatchSystem.allocation(environment).stream().map(slots -> slots.host() + ":" + slots.count()))
                .containsExactly("n08:2", "n09:2", "n10:2", "n7:1", "r1x3:1", "r2x3:1", "big:8");
    }
}
