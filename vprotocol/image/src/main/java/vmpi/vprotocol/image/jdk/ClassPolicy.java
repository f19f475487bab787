package vmpi.vprotocol.image.jdk;

import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;
import vmpi.memory.SpareMemory;
import vmpi.pml.PmlMessage;
import vmpi.vprotocol.image.heap.Adapter;
import vmpi.vprotocol.image.heap.Catalog;
import vmpi.vprotocol.image.jvm.Jvm;
import vmpi.vprotocol.image.jvm.Obstacle;

/** Decides how a class is saved. The program's classes are copied; the JDK's and vmpi's only if they are listed. */
public final class ClassPolicy implements Catalog.Policy {
    /** Their classes hold nothing but fields, unless they are adapted or refused. */
    private static final Set<String> PACKAGES = words("""
            java.io java.math java.nio java.nio.charset java.nio.file java.nio.file.attribute java.text java.lang.ref
            java.time java.time.chrono java.time.format java.time.temporal java.time.zone java.awt.geom
            java.util java.util.concurrent java.util.concurrent.atomic java.util.concurrent.locks java.util.function
            java.util.logging java.util.random java.util.regex java.util.stream java.util.zip
            jdk.random jdk.internal.random jdk.internal.math jdk.internal.util jdk.internal.util.random
            sun.nio.cs sun.nio.cs.ext sun.util.calendar sun.util.locale sun.reflect.annotation
            sun.reflect.generics.factory sun.reflect.generics.reflectiveObjects sun.reflect.generics.scope
            sun.reflect.generics.tree sun.net.www.protocol.file sun.net.www.protocol.jar
            org.xml.sax org.xml.sax.helpers com.sun.org.apache.xerces.internal.dom
            java.awt.image sun.awt.image jdk.incubator.vector
            mpi mpjbuf vmpi.mpj vmpi.coll vmpi.comm vmpi.datatype vmpi.error vmpi.file vmpi.group vmpi.handle vmpi.memory
            mpjdev xdev vmpi.op vmpi.request vmpi.topo vmpi.window vmpi.checkpoint vmpi.vprotocol.capture.hooks
            """);

    /** Each with its nested classes. */
    private static final Set<String> CLASSES = words("""
            java.lang.Object java.lang.Record java.lang.Enum java.lang.Number java.lang.Boolean java.lang.Byte
            java.lang.Character java.lang.Short java.lang.Integer java.lang.Long java.lang.Float java.lang.Double
            java.lang.String java.lang.StringLatin1 java.lang.StringUTF16 java.lang.CharSequence
            java.lang.AbstractStringBuilder java.lang.StringBuilder java.lang.StringBuffer java.lang.StackTraceElement
            java.lang.StackWalker java.lang.Runtime$Version java.lang.reflect.Proxy
            java.awt.Color java.awt.Dimension java.awt.Image java.awt.Point java.awt.Rectangle sun.java2d.StateTrackable
            sun.java2d.StateTrackableDelegate java.sql.Date java.sql.Time java.sql.Timestamp javax.management.ObjectName
            java.lang.ProcessBuilder jdk.internal.vm.vector.VectorSupport
            java.net.URI java.net.URL java.net.URLStreamHandler java.net.InetAddress java.net.Inet4Address
            java.net.Inet6Address java.nio.channels.Channels java.nio.channels.FileChannel java.nio.channels.FileLock
            java.nio.channels.spi.AbstractInterruptibleChannel sun.nio.ch.FileChannelImpl sun.nio.ch.FileLockImpl
            sun.nio.ch.ChannelInputStream sun.nio.ch.ChannelOutputStream sun.nio.ch.NativeThreadSet
            sun.nio.ch.FileDispatcherImpl sun.nio.ch.UnixFileDispatcherImpl sun.nio.ch.FileDispatcher sun.nio.ch.NativeDispatcher
            java.security.Permission java.security.BasicPermission java.lang.RuntimePermission
            sun.nio.fs.UnixPath sun.nio.fs.UnixFileAttributes sun.nio.fs.UnixFileKey
            java.security.MessageDigest java.security.MessageDigestSpi java.security.DigestInputStream
            java.security.DigestOutputStream java.security.SecureRandom java.security.SecureRandomSpi
            sun.security.provider.DigestBase sun.security.provider.MD5 sun.security.provider.SHA sun.security.provider.SHA2
            sun.security.provider.SHA3 sun.security.provider.SHA5 sun.security.provider.NativePRNG
            sun.security.provider.SecureRandom jdk.internal.misc.InternalLock
            sun.util.logging.internal.LoggingProviderImpl sun.util.logging.PlatformLogger$ConfigurableBridge$LoggerConfiguration
            java.lang.ThreadBuilders java.lang.management.MemoryUsage java.net.InetSocketAddress java.net.SocketAddress
            java.awt.BasicStroke javax.xml.namespace.QName java.util.jar.Attributes java.util.jar.Manifest
            java.beans.PropertyChangeSupport java.beans.ChangeListenerMap java.beans.PropertyChangeListenerProxy
            java.beans.FeatureDescriptor java.beans.PropertyDescriptor java.beans.IndexedPropertyDescriptor java.beans.MethodRef
            sun.nio.fs.UnixDirectoryStream$UnixDirectoryIterator sun.nio.fs.UnixUserPrincipals sun.nio.fs.UnixFileSystem
            sun.text.IntHashtable sun.text.UCompactIntArray
            vmpi.name.Origin vmpi.mca.ThreadLevel vmpi.pml.Envelope vmpi.pml.Header vmpi.pml.SendMode vmpi.pml.host.Request
            vmpi.vprotocol.image.Trial
            """);

    /** Their statics are constants, though their objects are not copied. */
    private static final Set<String> WITH_CONSTANTS = words("""
            java.lang.Runtime java.lang.Thread$State java.lang.System$Logger$Level java.lang.ProcessEnvironment
            java.lang.ProcessHandleImpl java.lang.foreign.ValueLayout sun.misc.Unsafe
            """);

    private static final Set<String> REFUSED = words("""
            java.io.Console java.util.ServiceLoader java.util.zip.ZipFile
            java.lang.ref.FinalReference java.util.logging.LogManager java.util.logging.SocketHandler
            """);

    private final Map<String, Adapter> adapters = new HashMap<>();

    public ClassPolicy(OtherThreads threads, Logging logging) {
        ValueAdapters.addTo(adapters);
        CleanerAdapters.addTo(adapters);
        ReflectionAdapters.addTo(adapters);
        MemoryAdapters.addTo(adapters);
        FileAdapters.addTo(adapters);
        JarAdapters.addTo(adapters);
        ZlibAdapters.addTo(adapters);
        ModuleAdapters.addTo(adapters);
        ThreadAdapters.addTo(adapters, threads);
        PoolAdapters.addTo(adapters, threads);
        logging.addTo(adapters);
    }

    /** Whether the static final fields of a class whose statics are not saved may be what the program refers to. */
    public static boolean hasConstants(Class<?> type) {
        return isListed(type) || WITH_CONSTANTS.contains(type.getName());
    }

    /** The two APIs keep the predefined handles in statics, which are saved like the program's. */
    public static boolean hasSavedStatics(Class<?> type) {
        return Jvm.isOfProgram(type)
                || type.getPackageName().equals("mpi")
                || type.getPackageName().equals("mpjbuf");
    }

    @Override
    public @Nullable Adapter adapterFor(Class<?> type) {
        if (SpareMemory.class.isAssignableFrom(type)) {
            return new Remake<>(SpareMemory.class, spare -> List.of(), recipe -> Jvm.construct(type));
        }
        Class<?> inherited = type.isHidden() || Proxy.isProxyClass(type) ? type.getSuperclass() : type;
        for (Class<?> owner = inherited; owner != null; owner = owner.getSuperclass()) {
            Adapter adapter = adapters.get(owner.getName());
            if (adapter != null) {
                return adapter;
            }
        }
        for (Class<?> owner = inherited; owner != null; owner = owner.getSuperclass()) {
            if (!Jvm.isOfProgram(owner) && (!isListed(owner) || REFUSED.contains(outermost(owner)))) {
                throw new Obstacle(describe(type, owner));
            }
        }
        return null;
    }

    private static boolean isListed(Class<?> type) {
        return PACKAGES.contains(type.getPackageName())
                || CLASSES.contains(outermost(type))
                || CLASSES.contains(type.getName())
                || type.getPackageName().equals(IntArrayList.class.getPackageName());
    }

    private static String outermost(Class<?> type) {
        int nested = type.getName().indexOf('$');
        return nested < 0 ? type.getName() : type.getName().substring(0, nested);
    }

    /** {@code refused} is the class, or one of its superclasses. */
    private static String describe(Class<?> type, Class<?> refused) {
        String name = refused.getName();
        if (name.contains("Socket")) {
            return "it holds a socket";
        } else if (Process.class.isAssignableFrom(type)) {
            return "it holds a child process";
        } else if (PmlMessage.class.isAssignableFrom(type)) {
            return "it holds a message that a matched probe has taken";
        }
        return "no image can hold a " + name;
    }

    private static Set<String> words(String text) {
        return Set.of(text.strip().split("\\s+"));
    }
}
