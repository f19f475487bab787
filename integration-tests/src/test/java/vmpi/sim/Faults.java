package vmpi.sim;

import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;

/** Kills a job's ranks at random steps, and plants the troubles of its plan. */
final class Faults {
    private static final int MOST_STRIKES = 24;
    private static final int COPYING_SLOWS_BY = 3;
    private static final int COPYING_FILES_SLOWS_BY = 12;
    private static final Step[] STEPS = Step.values();
    private static final Step[] FILE_STEPS = {Step.CHANGE_FILE, Step.NEXT_PAGE, Step.FILE_CHANGED};

    private final Job job;
    private final SplittableRandom dice;
    private final Damage damage;
    private final HostFaults hostFaults;
    private final long meanTicks;

    /** A rank that dies twice in its last moment is taken to have meant it. */
    private final BitSet killedWhileExiting = new BitSet();

    private int strikesLeft = MOST_STRIKES;

    /** Some jobs with files are left in peace at first, so that a restart finds checkpoints to undo back to. */
    private long peaceTicks;

    /** Spreads the strikes over a job that would take about {@code ticks} without any. */
    Faults(Job job, long ticks) {
        this.job = job;
        this.dice = job.dice.split();
        this.damage = new Damage(job.storage, dice);
        this.hostFaults = new HostFaults(job, dice);
        int slowdown = job.plan.hosts() == 1 ? 1 : job.plan.files() ? COPYING_FILES_SLOWS_BY : COPYING_SLOWS_BY;
        this.peaceTicks = job.plan.files() && dice.nextBoolean() ? dice.nextLong(slowdown * ticks / 2) : 0;
        this.meanTicks = 50 + slowdown * ticks / dice.nextInt(2, 16);
    }

    /** Some strikes follow closely on the last, and some lie in wait for a kind of step, so that rare kinds are hit. */
    void arm() {
        if (strikesLeft-- == 0) {
            return;
        }
        int how = dice.nextInt(4);
        job.scheduler.setAlarm(
                peaceTicks + dice.nextLong(how == 0 ? 300 : 2 * meanTicks), how == 1 ? this::lurk : this::strike);
        peaceTicks = 0;
    }

    private void lurk(Step now) {
        job.scheduler.setAlarm(meanTicks, this::strike);
        Step[] among = job.plan.files() && dice.nextInt(3) > 0 ? FILE_STEPS : STEPS;
        job.scheduler.setTrap(
                among[dice.nextInt(among.length)],
                () -> job.scheduler.setAlarm(dice.nextBoolean() ? 0 : dice.nextInt(12), this::strike));
    }

    private void strike(Step step) {
        List<SimProcess> alive = job.launcher().alive();
        if (isStarting(alive) && dice.nextInt(8) > 0) {
            job.scheduler.setAlarm(dice.nextLong(meanTicks), this::strike);
            return;
        }
        if (befalls(Trouble.POWER_CUT, 3)) {
            damage.writeBack();
        }
        if (befalls(Trouble.POWER_CUT, 6)) {
            alive.forEach(process -> count(process, step));
            job.killAllAndResume(this::cutPower);
        } else if (befalls(Trouble.RESUME, 4)) {
            alive.forEach(process -> count(process, step));
            job.killAllAndResume(() -> {});
        } else if (job.plan.hosts() > 1 && dice.nextInt(3) > 0) {
            alive.stream()
                    .filter(process -> job.scheduler.isRunning(process.fiber))
                    .forEach(hostFaults::strike);
        } else {
            crashSome(alive, step);
        }
        arm();
    }

    /** Starting takes many steps, and few of them differ. */
    private boolean isStarting(List<SimProcess> alive) {
        return alive.stream()
                .anyMatch(process ->
                        job.scheduler.isRunning(process.fiber) && process.phase == SimProcess.Phase.STARTING);
    }

    /** Mostly the rank that is running, and sometimes others in its stead or with it. */
    private void crashSome(List<SimProcess> alive, Step step) {
        int how = dice.nextInt(8);
        for (SimProcess process : alive) {
            boolean due = job.scheduler.isRunning(process.fiber) ? how > 0 : how < 2 && dice.nextBoolean();
            boolean exiting = process.phase == SimProcess.Phase.EXITING;
            if (due && !(exiting && killedWhileExiting.get(process.rank))) {
                killedWhileExiting.set(process.rank, exiting || killedWhileExiting.get(process.rank));
                crash(process, step);
            }
        }
    }

    private void crash(SimProcess process, Step step) {
        count(process, step);
        job.note(process + " is killed while " + process.phase() + ", at entry " + process.history.index());
        process.kill();
        if (befalls(Trouble.DAMAGED_LOG, 4)) {
            job.note(damage.harm(dice.nextBoolean() ? process.rank : dice.nextInt(job.plan.ranks())));
            job.oracle.planted(Trouble.DAMAGED_LOG);
        } else if (befalls(Trouble.DAMAGED_CHECKPOINT, 2)) {
            job.note(damage.harmNewestCheckpoint(process.rank));
            job.oracle.planted(Trouble.DAMAGED_CHECKPOINT);
        }
    }

    private void cutPower() {
        job.note("the power is cut");
        damage.cutPower();
        if (job.plan.files()) {
            job.volume.cutPower(dice);
            SimLogs.notePowerCut(job);
        }
        job.oracle.planted(Trouble.POWER_CUT);
        job.oracle.forgive();
    }

    private void count(SimProcess process, Step step) {
        job.tally.countCrash(process);
        job.tally.count("crashes while " + process.phase());
        if (job.scheduler.isRunning(process.fiber)) {
            job.tally.count("crashes at " + step);
        }
    }

    private boolean befalls(Trouble trouble, int odds) {
        return job.plan.has(trouble) && dice.nextInt(odds) == 0;
    }
}
