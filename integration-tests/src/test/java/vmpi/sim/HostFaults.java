package vmpi.sim;

import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import vmpi.control.Report;

/** Destroys hosts, cuts them off while their ranks run on, loses copies, and breaks connections. */
final class HostFaults {
    private final Job job;
    private final SplittableRandom dice;
    private boolean undetected;

    HostFaults(Job job, SplittableRandom dice) {
        this.job = job;
        this.dice = dice;
    }

    void strike(SimProcess process) {
        int how = dice.nextInt(6);
        if (how == 0) {
            breakConnection(process);
        } else if (how == 1 && !undetected && process.hasInitialized()) {
            job.note(process + " loses its copy");
            job.cluster.loseCopy(process.rank);
        } else if (how > 1) {
            lose(job.cluster.hosts()[process.rank], dice.nextBoolean());
        }
    }

    /** One host at a time, and never one that has just started with no copy yet: there {@code mpirun} knows more than here. */
    void lose(int host, boolean destroyed) {
        int[] hosts = job.cluster.hosts();
        SimLauncher launcher = job.launcher();
        List<Integer> ranks = IntStream.range(0, hosts.length)
                .filter(rank -> hosts[rank] == host)
                .boxed()
                .toList();
        List<Integer> uncopied =
                ranks.stream().filter(rank -> !job.cluster.hasCopy(rank)).toList();
        if (undetected
                || uncopied.stream()
                        .map(launcher::process)
                        .anyMatch(process -> process == null || !process.hasInitialized())) {
            return;
        }
        if (!uncopied.isEmpty()) {
            job.oracle.planted(Trouble.DAMAGED_LOG);
        }
        if (job.plan.files()) {
            job.oracle.planted(Trouble.LOST_HOST);
        }
        job.note("host " + host + (destroyed ? " is destroyed" : " is cut off"));
        for (int rank : ranks) {
            SimProcess process = launcher.process(rank);
            if (process != null) {
                process.link.cut();
                job.tally.countCrash(process);
            }
            if (destroyed) {
                job.cluster.loseLogs(rank);
                Optional.ofNullable(process).ifPresent(SimProcess::kill);
            }
        }
        undetected = true;
        Object era = job.cluster.era();
        job.scheduler.at(job.scheduler.ticks() + job.scheduler.delay() + dice.nextInt(3_000), () -> {
            undetected = false;
            if (era.equals(job.cluster.era())) {
                job.tally.count(destroyed ? "hosts destroyed" : "hosts cut off");
                launcher.perform(() -> launcher.onHostLost(host));
            }
        });
    }

    private void breakConnection(SimProcess one) {
        SimProcess other = job.launcher().process(dice.nextInt(job.plan.ranks()));
        if (other != null && other.rank != one.rank && one.hasInitialized() && other.hasInitialized()) {
            job.note("the connection of " + one + " to rank " + other.rank + " breaks");
            job.tally.count("connections broken");
            Report.Broken report = one.port.sever(other.rank, dice);
            job.launcher().perform(() -> job.launcher().onReport(one.rank, report));
        }
    }
}
