package vmpi.cluster;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import vmpi.control.Notice;
import vmpi.coordinator.Order;
import vmpi.job.JobSpec;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Setting;
import vmpi.mca.Settings;
import vmpi.name.Directory;
import vmpi.place.BatchSystem;
import vmpi.place.Binding;
import vmpi.place.HostLists;
import vmpi.place.Mapping;
import vmpi.place.RankMapper;
import vmpi.place.Slots;
import vmpi.place.Unit;

/** Which host each peer runs on, and which keeps the copies of that host's logs. */
public final class HostAssignment {
    public static final Setting<Boolean> COPIES = Setting.flag(
            "mpi.vprotocol.copies",
            true,
            "In a job that spans hosts, copy each rank's logs to another host, so that losing one is survived.");

    private final Hosts hosts;
    private final List<Placement> placements = new ArrayList<>();
    private final Set<Integer> uncopied = new HashSet<>();

    /**
     * Where a peer runs.
     *
     * @param index its place among the ranks of its host
     * @param cores those that a rankfile gives it; empty for none
     */
    public record Placement(ClusterHost host, int index, String cores) {}

    public HostAssignment(Hosts hosts) {
        this.hosts = hosts;
    }

    /**
     * Starts the hosts that a job needs, places its ranks, and returns it with each program's number of ranks.
     *
     * @param gone hosts that are known not to answer, and are left out
     */
    public JobSpec place(JobSpec spec, Set<String> gone, Consumer<String> notes) {
        List<List<Slots>> lists = start(spec, hostsOf(spec, gone), notes);
        RankMapper mapper = mapper(spec);
        List<JobSpec.Program> programs = new ArrayList<>();
        for (int i = 0; i < lists.size(); i++) {
            List<Slots> mapped = mapper.map(lists.get(i), spec.programs().get(i).ranks());
            mapped.forEach(line -> add(hosts.find(line.host()).orElseThrow(), line.cores()));
            programs.add(spec.programs().get(i).withRanks(mapped.size()));
            HostLists.merge(lists.get(i))
                    .forEach(slots -> hosts.find(slots.host()).ifPresent(host -> {
                        host.share = Math.max(host.share, mapper.share(slots));
                        host.max = Math.max(host.max, slots.max());
                    }));
        }
        if (placements.size() > Directory.MAX_PEERS) {
            throw new ConfigurationException("the programs have " + placements.size() + " ranks, and a job has at most "
                    + Directory.MAX_PEERS + ".");
        }
        return spec.with(programs);
    }

    /** Places a spawned peer where there is most room, or else beside its parent. */
    public void addChildOf(int parent) {
        add(withMostRoom(of(parent).host()), "");
    }

    private void add(ClusterHost host, String cores) {
        host.peers.add(placements.size());
        placements.add(new Placement(host, peersOn(host).size(), cores));
    }

    public int size() {
        return placements.size();
    }

    public Placement of(int peer) {
        return placements.get(peer);
    }

    public List<Integer> peersOn(ClusterHost host) {
        return IntStream.range(0, placements.size())
                .filter(peer -> placements.get(peer).host() == host)
                .boxed()
                .toList();
    }

    /** Without {@code --map-by}, more than two ranks are dealt to the sockets in turn, as in Open MPI. */
    public Order.Bind bindingOf(int peer, Settings settings) {
        Mapping mapping = Mapping.of(settings);
        Placement place = of(peer);
        if (!place.cores.isEmpty()) {
            return new Order.Bind("none", place.cores, mapping.cpu().toString(), 0, 1, Unit.BOARD.toString(), 1);
        }
        String cores = settings.get(Binding.CPU_SET);
        boolean bySocket = !settings.has(Mapping.MAP_BY) && cores.isEmpty() && size() > 2;
        boolean spansParts = mapping.width() > 1 && mapping.unit().compareTo(Unit.L2CACHE) <= 0;
        return new Order.Bind(
                Binding.of(settings).unit().map(Unit::toString).orElse("none"),
                cores,
                mapping.cpu().toString(),
                place.index,
                Math.max(1, mapping.width()),
                (bySocket ? Unit.SOCKET : spansParts ? Unit.BOARD : mapping.unit()).toString(),
                Math.max(1, mapping.perUnit()));
    }

    /** Each host that may take ranks, with its slots and, if {@code withRanks}, the ranks that it has. */
    public String describe(boolean withRanks) {
        return hosts.all().stream()
                .filter(host -> host.max > 0)
                .map(host -> "host " + host + " has " + host.share + (host.share == 1 ? " slot" : " slots")
                        + (withRanks ? ", and ranks " + peersOn(host) : ""))
                .collect(Collectors.joining("\n"));
    }

    /** What a peer is told about where the others run, and where its copy goes. */
    public Notice.Layout layoutFor(int peer) {
        List<ClusterHost> all = hosts.all();
        ClusterHost keeper = of(peer).host().keeper;
        return new Notice.Layout(
                hosts.areMany()
                        ? placements.stream()
                                .mapToInt(seat -> all.indexOf(seat.host()))
                                .toArray()
                        : new int[0],
                all.stream().map(host -> host.address).toArray(String[]::new),
                keeper == null ? "" : keeper.address);
    }

    /** Notes that a daemon has a whole copy of a peer's logs. Returns true if that was the last copy missing since a host was lost. */
    public boolean onCopied(int peer, String server) {
        ClusterHost host = of(peer).host();
        if (host.keeper == null || !host.keeper.address.equals(server)) {
            return false;
        }
        host.copied.add(peer);
        return uncopied.remove(peer) && uncopied.isEmpty();
    }

    /** Every copy is about to be erased. */
    void forgetCopies() {
        hosts.all().forEach(host -> host.copied.clear());
    }

    void move(int peer, ClusterHost host) {
        if (of(peer).host() != host) {
            if (host.isHere()) {
                uncopied.remove(peer);
            } else {
                uncopied.add(peer);
            }
            of(peer).host().peers.remove(peer);
            of(peer).host().copied.remove(peer);
            host.peers.add(peer);
            placements.set(peer, new Placement(host, peersOn(host).size(), ""));
        }
    }

    /** The host with the most room for one more rank; among equals, {@code preferred}. {@code mpirun}'s own is the last resort. */
    ClusterHost withMostRoom(ClusterHost preferred) {
        return hosts.all().stream()
                .filter(host -> host.answers() && !host.leaving && peersOn(host).size() < host.max)
                .min(Comparator.<ClusterHost>comparingDouble(
                                host -> (double) peersOn(host).size() / host.share)
                        .thenComparing(host -> host != preferred))
                .orElse(hosts.here());
    }

    /**
     * Gives each host that has no keeper the next host in turn. Losing {@code mpirun}'s host ends the job, so that needs none; if it
     * has no slots, it is a keeper only when no other host is left.
     */
    void assignKeepers() {
        List<ClusterHost> all = hosts.all();
        for (int i = 1; i < all.size(); i++) {
            ClusterHost host = all.get(i);
            if (host.isUp() && (host.keeper == null || host.keeper.lost)) {
                int own = i;
                host.copied.clear();
                if (host.keeper != null) {
                    uncopied.addAll(peersOn(host));
                }
                host.keeper = IntStream.range(1, all.size())
                        .mapToObj(step -> all.get((own + step) % all.size()))
                        .filter(other -> other.isUp() && !other.leaving && other.max > 0)
                        .findFirst()
                        .orElse(hosts.here());
            }
        }
    }

    /** Returns the lists without the hosts that cannot be started, if the job can do without those. */
    private List<List<Slots>> start(JobSpec spec, List<List<Slots>> lists, Consumer<String> notes) {
        Set<String> named = new LinkedHashSet<>();
        lists.forEach(list -> list.forEach(slots -> named.add(slots.host())));
        Map<String, String> failures =
                named.equals(Set.of(ClusterHost.HERE)) || fitsHere(spec, lists) ? Map.of() : hosts.start(named);
        if (failures.isEmpty()) {
            return lists;
        }
        List<List<Slots>> rest = lists.stream()
                .map(list -> list.stream()
                        .filter(slots -> !failures.containsKey(slots.host()))
                        .toList())
                .toList();
        String reasons = failures.entrySet().stream()
                .map(failure -> "cannot start on host " + failure.getKey() + ": " + failure.getValue() + ".\n")
                .collect(Collectors.joining());
        if (!haveRoom(spec, rest)) {
            throw new ConfigurationException(reasons
                    + "The job starts without a host only if -np is given, and the others have that many slots. "
                    + "Each host needs a login without a password, and Java and vmpi at the same paths as here.");
        }
        notes.accept(reasons + "The other hosts have room for all ranks, so the job starts without "
                + String.join(", ", failures.keySet()) + ".");
        return rest;
    }

    private boolean haveRoom(JobSpec spec, List<List<Slots>> lists) {
        RankMapper mapper = mapper(spec);
        Map<String, Integer> taken = new HashMap<>();
        for (int i = 0; i < lists.size(); i++) {
            int left = spec.programs().get(i).ranks();
            for (Slots host : HostLists.merge(lists.get(i))) {
                int count = Math.max(0, Math.min(left, mapper.share(host) - taken.getOrDefault(host.host(), 0)));
                taken.merge(host.host(), count, Integer::sum);
                left -= count;
            }
            if (left > 0 || spec.programs().get(i).ranks() == 0) {
                return false;
            }
        }
        return true;
    }

    /** Whether the job is known to stay on this host, whatever size the others have. */
    private boolean fitsHere(JobSpec spec, List<List<Slots>> lists) {
        RankMapper mapper = mapper(spec);
        return !hosts.areMany()
                && IntStream.range(0, lists.size()).allMatch(i -> {
                    int ranks = spec.programs().get(i).ranks();
                    return ranks > 0
                            && mapper.map(lists.get(i), ranks).stream()
                                    .allMatch(line -> line.host().equals(ClusterHost.HERE));
                });
    }

    private RankMapper mapper(JobSpec spec) {
        return new RankMapper(
                spec.settings(),
                (name, unit) -> hosts.find(name).map(host -> host.count(unit)).orElse(Directory.MAX_PEERS));
    }

    /** For each program, its lines of hosts. All lines of one host spell it alike. */
    private List<List<Slots>> hostsOf(JobSpec spec, Set<String> gone) {
        Map<String, String> spellings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        hosts.all().forEach(host -> spellings.put(host.name, host.name));
        gone.forEach(name -> spellings.put(name, name));
        boolean avoidsHere = Mapping.of(spec.settings()).avoidsThisHost();
        List<List<Slots>> lists = new ArrayList<>();
        for (JobSpec.Program program : spec.programs()) {
            List<Slots> listed = program.hosts().isEmpty()
                    ? BatchSystem.allocation(System.getenv())
                    : HostLists.ofText(program.hosts(), "the job's hosts");
            List<Slots> usable = listed.stream()
                    .map(line -> line.named(spellings.computeIfAbsent(line.host(), HostNames::canonical)))
                    .filter(line -> !gone.contains(line.host())
                            && !(avoidsHere && line.host().equals(ClusterHost.HERE)))
                    .toList();
            if (usable.isEmpty() && avoidsHere) {
                throw new ConfigurationException(
                        "--nolocal leaves no host for the ranks. Name others with --host or --hostfile.");
            }
            lists.add(usable.isEmpty() ? List.of(new Slots(ClusterHost.HERE, 0, Slots.UNLIMITED)) : usable);
        }
        return lists;
    }
}
