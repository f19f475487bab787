package vmpi.net;

import java.io.IOException;
import java.math.BigInteger;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Setting;
import vmpi.mca.Settings;

/** Which of a host's addresses a job uses. A listener's are written {@code 10.0.0.1:4711,fd00:0:0:0:0:0:0:1:4712}. */
public final class Interfaces {
    public static final Setting<String> INCLUDE = Setting.text(
            "mpi.btl.tcp.if.include",
            "",
            "Between hosts, use only these interfaces: names, or subnets such as 10.1.0.0/16 or fd00::/64.");
    public static final Setting<String> EXCLUDE =
            Setting.text("mpi.btl.tcp.if.exclude", "", "Between hosts, use all interfaces but loopback and these.");

    private static final Pattern SUBNET =
            Pattern.compile("(\\d{1,3}(?:\\.\\d{1,3}){3}|\\p{XDigit}*(?::\\p{XDigit}*){2,7})(?:/(\\d{1,3}))?");

    private Interfaces() {}

    /**
     * The addresses to listen at, those of IPv4 first, or a {@link ConfigurationException} if there is none. A job on one host
     * stays on loopback. A link-local IPv6 address is never used, since it means nothing without the caller's interface.
     */
    public static List<InetAddress> select(Settings settings, boolean spansHosts) throws IOException {
        if (!spansHosts) {
            return List.of(InetAddress.getLoopbackAddress());
        }
        boolean including = !settings.get(INCLUDE).isBlank();
        Setting<String> filter = including ? INCLUDE : EXCLUDE;
        List<InetAddress> chosen = new ArrayList<>();
        List<String> seen = new ArrayList<>();
        for (NetworkInterface card : NetworkInterface.networkInterfaces().toList()) {
            List<InetAddress> usable = card.inetAddresses()
                    .filter(address -> address instanceof Inet4Address || !address.isLinkLocalAddress())
                    .toList();
            // A card that is excluded by one of its subnets must not come back through the other protocol.
            boolean excluded = !including && (card.isLoopback() || matchesAny(settings.get(filter), card, usable));
            for (InetAddress address : card.isUp() ? usable : List.<InetAddress>of()) {
                seen.add(card.getName() + " (" + text(address) + ")");
                boolean listed = matchesAny(settings.get(filter), card, List.of(address));
                if (including
                        ? listed
                        : !listed && !card.isLoopback() && !(excluded && address instanceof Inet6Address)) {
                    chosen.add(address);
                }
            }
        }
        if (chosen.isEmpty()) {
            throw new ConfigurationException("no network interface is left of " + String.join(", ", seen) + ", where "
                    + filter.name() + " is \"" + settings.get(filter) + "\".");
        }
        chosen.sort(Comparator.comparing(address -> address instanceof Inet6Address));
        return chosen;
    }

    static String describe(List<InetSocketAddress> ports) {
        return ports.stream()
                .map(port -> text(port.getAddress()) + ":" + port.getPort())
                .collect(Collectors.joining(","));
    }

    /** Addresses that this host has too come last, since many hosts have the same one on a private bridge. */
    static List<InetSocketAddress> candidates(String addresses) throws IOException {
        List<InetSocketAddress> foreign = new ArrayList<>();
        List<InetSocketAddress> own = new ArrayList<>();
        for (String address : addresses.split(",", -1)) {
            int colon = address.lastIndexOf(':');
            InetSocketAddress candidate =
                    new InetSocketAddress(address.substring(0, colon), Integer.parseInt(address.substring(colon + 1)));
            (NetworkInterface.getByInetAddress(candidate.getAddress()) == null ? foreign : own).add(candidate);
        }
        foreign.addAll(own);
        return foreign;
    }

    private static String text(InetAddress address) {
        return address.getHostAddress().replaceFirst("%.*", "");
    }

    private static boolean matchesAny(String list, NetworkInterface card, List<InetAddress> addresses) {
        for (String entry : list.strip().split("[,\\s]+", -1)) {
            Matcher subnet = SUBNET.matcher(entry);
            if (subnet.matches()
                    ? addresses.stream().anyMatch(address -> contains(subnet, address))
                    : entry.equalsIgnoreCase(card.getName())) {
                return true;
            }
        }
        return false;
    }

    private static boolean contains(Matcher subnet, InetAddress address) {
        try {
            byte[] prefix = InetAddress.getByName(subnet.group(1)).getAddress();
            int hostBits = subnet.group(2) == null ? 0 : prefix.length * Byte.SIZE - Integer.parseInt(subnet.group(2));
            if (hostBits < 0) {
                throw new UnknownHostException();
            }
            return prefix.length == address.getAddress().length
                    && new BigInteger(1, prefix)
                                    .xor(new BigInteger(1, address.getAddress()))
                                    .bitLength()
                            <= hostBits;
        } catch (UnknownHostException e) {
            throw new ConfigurationException(
                    "\"" + subnet.group() + "\" is not a subnet; expected one such as 10.1.0.0/16 or fd00::/64.");
        }
    }
}
