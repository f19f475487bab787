package vmpi.vprotocol.image.jdk;

import java.util.Set;
import org.agrona.collections.IntArrayList;

/**
 * The classes of the JDK and of vmpi for which a copy of an object's fields is known to be enough. One that compares its objects with
 * others from a static table does not belong here, as XML Schema's do.
 */
public final class ListedClasses {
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
            javax.xml.catalog javax.xml.parsers javax.xml.stream javax.xml.transform javax.xml.transform.sax javax.xml.xpath jdk.xml.internal
            com.sun.org.apache.xerces.internal.impl com.sun.org.apache.xerces.internal.impl.dtd
            com.sun.org.apache.xerces.internal.impl.dv com.sun.org.apache.xerces.internal.impl.dv.dtd
            com.sun.org.apache.xerces.internal.impl.io com.sun.org.apache.xerces.internal.impl.msg
            com.sun.org.apache.xerces.internal.impl.validation com.sun.org.apache.xerces.internal.jaxp
            com.sun.org.apache.xerces.internal.parsers com.sun.org.apache.xerces.internal.util
            com.sun.org.apache.xerces.internal.utils com.sun.org.apache.xerces.internal.xni
            com.sun.org.apache.xerces.internal.xni.parser com.sun.org.apache.xpath.internal.jaxp
            com.sun.xml.internal.stream com.sun.xml.internal.stream.dtd com.sun.xml.internal.stream.util
            com.sun.xml.internal.stream.writers com.sun.org.apache.xalan.internal.utils
            com.sun.org.apache.xalan.internal.xsltc.trax com.sun.org.apache.xalan.internal.xsltc.runtime.output
            com.sun.org.apache.xml.internal.serializer com.sun.org.apache.xml.internal.utils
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
            java.awt.AlphaComposite java.awt.GradientPaint java.awt.Insets java.awt.Polygon java.awt.RenderingHints
            java.awt.font.TextAttribute sun.awt.SunHints sun.font.AttributeValues
            javax.swing.event.EventListenerList javax.swing.plaf.ColorUIResource
            java.awt.BasicStroke javax.xml.namespace.QName java.util.jar.Attributes java.util.jar.Manifest
            java.beans.PropertyChangeSupport java.beans.VetoableChangeSupport java.beans.ChangeListenerMap java.beans.PropertyChangeListenerProxy
            java.beans.FeatureDescriptor java.beans.PropertyDescriptor java.beans.IndexedPropertyDescriptor java.beans.MethodRef
            sun.nio.fs.UnixDirectoryStream$UnixDirectoryIterator sun.nio.fs.UnixUserPrincipals sun.nio.fs.UnixFileSystem
            sun.text.RuleBasedBreakIterator sun.text.CompactByteArray sun.text.SupplementaryCharacterData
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

    private ListedClasses() {}

    /** Whether the static final fields of a class whose statics are not saved may be what the program refers to. */
    public static boolean hasConstants(Class<?> type) {
        return isListed(type) || WITH_CONSTANTS.contains(type.getName());
    }

    static boolean areCopied(Class<?> type) {
        return isListed(type) && !REFUSED.contains(outermost(type));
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

    private static Set<String> words(String text) {
        return Set.of(text.strip().split("\\s+"));
    }
}
