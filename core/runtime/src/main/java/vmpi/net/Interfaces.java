package vmpi.net;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Setting;
import vmpi.mca.Settings;

/** Which of a host's IPv4 addresses a job uses. A listener's address is written {@code 10.0.0.1,10.1.0.1:4711}. */
public final class Interfaces {
    public static final Setting<String> INCLUDE = Setting.text(
            "mpi.btl.tcp.if.include",
            "",
            "Between hosts, use only these interfaces: names, or subnets such as 10.1.0.0/16.");
    public static final Setting<String> EXCLUDE =
            Setting.text("mpi.btl.tcp.if.exclude", "", "Between hosts, use all interfaces but loopback and these.");

    private static final Pattern SUBNET = Pattern.compile("(\\d{1,3}(?:\\.\\d{1,3}){3})(?:/(3[0-2]|[12]?\\d))?");

    private Interfaces() {}

    /** The addresses to listen at, or a {@link ConfigurationException} if there is none. A job on one host stays on loopback. */
    public static List<InetAddress> select(Settings settings, boolean spansHosts) throws IOException {
        if (!spansHosts) {
            return List.of(InetAddress.getLoopbackAddress());
        }
        boolean including = !settings.get(INCLUDE).isBlank();
        Setting<String> filter = including ? INCLUDE : EXCLUDE;
        List<InetAddress> chosen = new ArrayList<>();
        List<String> seen = new ArrayList<>();
        for (NetworkInterface card : NetworkInterface.networkInterfaces().toList()) {
            for (InetAddress address : card.inetAddresses().toList()) {
                if (card.isUp() && address instanceof Inet4Address) {
                    seen.add(card.getName() + " (" + address.getHostAddress() + ")");
                    if (matches(settings.get(filter), card, address) == including
                            && (including || !card.isLoopback())) {
                        chosen.add(address);
                    }
                }
            }
        }
        if (chosen.isEmpty()) {
            throw new ConfigurationException("no network interface is left of " + String.join(", ", seen) + ", where "
                    + filter.name() + " is \"" + settings.get(filter) + "\".");
        }
        return chosen;
    }

    static String describe(List<InetAddress> addresses, int port) {
        return addresses.stream().map(InetAddress::getHostAddress).collect(Collectors.joining(",")) + ":" + port;
    }

    /** Addresses that this host has too come last, since many hosts have the same one on a private bridge. */
    static List<InetSocketAddress> candidates(String address) throws IOException {
        int colon = address.lastIndexOf(':');
        List<InetSocketAddress> foreign = new ArrayList<>();
        List<InetSocketAddress> own = new ArrayList<>();
        for (String number : address.substring(0, colon).split(",", -1)) {
            InetSocketAddress candidate = new InetSocketAddress(number, Integer.parseInt(address.substring(colon + 1)));
            (NetworkInterface.getByInetAddress(candidate.getAddress()) == null ? foreign : own).add(candidate);
        }
        foreign.addAll(own);
        return foreign;
    }

    private static boolean matches(String list, NetworkInterface card, InetAddress address) {
        for (String entry : list.strip().split("[,\\s]+", -1)) {
            Matcher subnet = SUBNET.matcher(entry);
            if (subnet.matches()) {
                int hostBits = Integer.SIZE - Integer.parseInt(Objects.requireNonNullElse(subnet.group(2), "32"));
                if (number(subnet.group(1)) >> hostBits == number(address.getHostAddress()) >> hostBits) {
                    return true;
                }
            } else if (entry.equalsIgnoreCase(card.getName())) {
                return true;
            }
        }
        return false;
    }

    private static long number(String dotted) {
        return Arrays.stream(dotted.split("\\.")).mapToLong(Long::parseLong).reduce(0, (high, low) -> high << 8 | low);
    }
}
