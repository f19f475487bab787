package vmpi.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import vmpi.error.SurroundingsException;

/** Four hosts with a rank each, whose copies are on the next. The time-out is ten seconds. */
@SuppressWarnings("NullAway")
class HostTimeoutsTest {
    private static final long SECOND_NS = 1_000_000_000;

    private final List<ClusterHost> hosts = Stream.of("a", "b", "c", "d")
            .map(name -> new ClusterHost(name, null, null))
            .toList();
    private final HostTimeouts timeouts = new HostTimeouts(hosts, Duration.ofSeconds(10));
    private final List<String> told = new ArrayList<>();

    @BeforeEach
    void seat() {
        timeouts.tellThrough(told::add);
        for (int i = 0; i < hosts.size(); i++) {
            ClusterHost host = hosts.get(i);
            host.logFolder = "logs";
            host.keeper = hosts.get((i + 1) % hosts.size());
            host.peers.add(i);
            host.copied.add(i);
        }
    }

    @Test
    void silentHostsWhoseKeepersAnswerAreGivenUp() {
        assertThat(failedAfter(10, "ac")).isEmpty();
        assertThat(failedAfter(1, "ac")).containsExactly("a", "c");
        assertThat(told).isEmpty();
    }

    @Test
    void aHostThatIsSilentWithItsKeeperIsWaitedForAsLongAsItsDaemonWaits() {
        assertThat(failedAfter(299, "ab")).isEmpty();
        assertThat(told).singleElement().asString().contains("host a, host b", "Waiting");
        assertThatThrownBy(() -> failedAfter(1, "ab")).isInstanceOf(SurroundingsException.class);
    }

    @Test
    void hostsThatFallSilentSecondsApartAreWaitedForToo() {
        failedAfter(8, "a");
        assertThat(failedAfter(60, "abcd")).isEmpty();
    }

    @Test
    void hostsThatComeBackOneByOneAreNotGivenUpNorBelievedAboutEachOther() {
        failedAfter(40, "abcd");
        assertThat(failedAfter(30, "c")).isEmpty();
        assertThat(timeouts.areBothHealthy(hosts.get(0), hosts.get(1))).isFalse();
        assertThat(failedAfter(100, "")).isEmpty();
        assertThat(timeouts.areBothHealthy(hosts.get(0), hosts.get(1))).isTrue();
        assertThat(told).last().asString().contains("goes on");
    }

    @Test
    void norIsOneWhoseKeeperFellSilentLaterAndIsBackFirst() {
        failedAfter(4, "a");
        failedAfter(8, "abcd");
        assertThat(failedAfter(5, "a")).isEmpty();
    }

    @Test
    void aHostThatStaysSilentAfterAnOutageIsGivenUpInTheEnd() {
        failedAfter(20, "abcd");
        assertThat(failedAfter(40, "c")).containsExactly("c");
    }

    @Test
    void aSilentHostWithNoWholeCopyIsWaitedFor() {
        hosts.get(0).copied.clear();
        assertThat(failedAfter(60, "a")).isEmpty();
    }

    @Test
    void aDaemonsEndProvesItsDeathUnlessItMayHaveTiredOfWaiting() {
        failedAfter(60, "ab");
        timeouts.onClosed(hosts.get(0));
        timeouts.onClosed(hosts.get(2));
        timeouts.onHeldUp(300 * SECOND_NS);
        timeouts.onClosed(hosts.get(3));
        assertThat(hosts.stream().filter(host -> host.died)).containsExactly(hosts.get(2));
    }

    @Test
    void anUnprotectedJobHasNothingToWaitFor() {
        hosts.forEach(host -> {
            host.logFolder = "";
            host.keeper = null;
        });
        assertThat(failedAfter(11, "abcd")).hasSize(4);
    }

    private List<String> failedAfter(int seconds, String silent) {
        for (int second = 0; second < seconds; second++) {
            for (ClusterHost host : hosts) {
                if (silent.contains(host.name)) {
                    timeouts.onSilent(host, SECOND_NS);
                } else {
                    timeouts.onHeard(host);
                }
            }
            timeouts.advance(SECOND_NS);
        }
        return hosts.stream()
                .filter(host -> !host.isUp())
                .map(host -> host.name)
                .toList();
    }
}
