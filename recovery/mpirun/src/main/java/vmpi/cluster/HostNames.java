package vmpi.cluster;

import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import vmpi.net.ThisHost;

/** Recognises this host among a job's. */
final class HostNames {
    private HostNames() {}

    /** The name by which the job knows a host. This host's several names all give the same. */
    static String canonical(String name) {
        String host = name.substring(name.indexOf('@') + 1);
        boolean here = isHere(host, ThisHost.name(), HostNames::leadsHere)
                || host.equals(System.getenv("SLURMD_NODENAME"))
                || (host.matches("[\\d.]+|.*:.*") && isOwnAddress(host));
        return here ? ClusterHost.HERE : name;
    }

    /**
     * DNS can be slow, so it is asked only about a longer name that begins with this host's. That may be its full name,
     * or another host's: {@code vm.1.example.org} and {@code vm.2.example.org} cannot both be {@code vm}.
     */
    static boolean isHere(String name, String own, Predicate<String> leadsHere) {
        String shortName = own.replaceFirst("\\..*", "");
        return Stream.of("localhost", "localhost.localdomain", own, shortName).anyMatch(name::equalsIgnoreCase)
                || (name.regionMatches(true, 0, shortName + ".", 0, shortName.length() + 1) && leadsHere.test(name));
    }

    private static boolean isOwnAddress(String literal) {
        try {
            InetAddress address = InetAddress.getByName(literal);
            return ownAddresses().anyMatch(address::equals);
        } catch (UnknownHostException e) {
            return false;
        }
    }

    private static boolean leadsHere(String name) {
        try {
            List<InetAddress> addresses = List.of(InetAddress.getAllByName(name));
            return addresses.stream().anyMatch(InetAddress::isLoopbackAddress)
                    || ownAddresses().anyMatch(addresses::contains);
        } catch (UnknownHostException e) {
            return false;
        }
    }

    private static Stream<InetAddress> ownAddresses() {
        try {
            return NetworkInterface.networkInterfaces().flatMap(NetworkInterface::inetAddresses);
        } catch (SocketException e) {
            return Stream.empty();
        }
    }
}
