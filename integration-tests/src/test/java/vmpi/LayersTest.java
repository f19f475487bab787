package vmpi;

import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.type;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.name;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.agrona.IoUtil;
import org.junit.jupiter.api.Test;

/** Dependencies point one way. */
class LayersTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("vmpi", "mpi");

    private static final String[] ABOVE_THE_PML = {
        "vmpi.comm..",
        "vmpi.coll..",
        "vmpi.request..",
        "vmpi.window..",
        "vmpi.file..",
        "vmpi.datatype..",
        "vmpi.op..",
        "vmpi.topo..",
        "vmpi.group..",
        "vmpi.checkpoint.."
    };

    @Test
    void eachLayerIsUsedOnlyFromAbove() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("api")
                .definedBy("mpi..", "vmpi")
                .layer("process")
                .definedBy("vmpi.process..")
                .layer("communicators")
                .definedBy(ABOVE_THE_PML)
                .layer("wiring")
                .definedBy("vmpi.rank..")
                .layer("v")
                .definedBy("vmpi.vprotocol..", "vmpi.senderbased..", "vmpi.pessimist..")
                .layer("host")
                .definedBy("vmpi.pml.host..")
                .layer("btl")
                .definedBy("vmpi.btl..")
                .layer("outside")
                .definedBy(
                        "vmpi.launch..",
                        "vmpi.cluster..",
                        "vmpi.gather..",
                        "vmpi.place..",
                        "vmpi.node..",
                        "vmpi.os..",
                        "vmpi.coordinator..",
                        "vmpi.job..",
                        "vmpi.output..",
                        "vmpi.vdump..",
                        "vmpi.testing..",
                        "vmpi.agent..")
                .whereLayer("api")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("outside")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("communicators")
                .mayOnlyBeAccessedByLayers("api", "process")
                .whereLayer("process")
                .mayOnlyBeAccessedByLayers("api", "v", "outside")
                .whereLayer("v")
                .mayOnlyBeAccessedByLayers("outside")
                .whereLayer("host")
                .mayOnlyBeAccessedByLayers("wiring")
                .whereLayer("btl")
                .mayOnlyBeAccessedByLayers("host", "wiring")
                .check(CLASSES);
    }

    /** Each module of the V layer may use only those that come before it here. */
    @Test
    void theProtocolModulesKeepTheirOrder() {
        List<String[]> modules = List.of(
                packages("", ".example.."),
                packages(".store..", ".file..", ".log..", ".checkpoint.."),
                packages(".copy..", ".remote..", ".undo..", ".job..", ".capture..", ".classes.."),
                packages(".image.."),
                packages(".replay..", ".protection.."),
                new String[] {"vmpi.senderbased.."},
                new String[] {"vmpi.pessimist.."});
        for (int lower = 0; lower < modules.size(); lower++) {
            for (String[] higher : modules.subList(lower + 1, modules.size())) {
                noClasses()
                        .that()
                        .resideInAnyPackage(modules.get(lower))
                        .should()
                        .dependOnClassesThat()
                        .resideInAnyPackage(higher)
                        .check(CLASSES);
            }
        }
    }

    /** State in a static could be neither simulated nor saved in an image. */
    @Test
    void theProcessRuntimeHoldsAllStateOfTheEngine() {
        fields().that()
                .areStatic()
                .and()
                .areDeclaredInClassesThat()
                .resideInAnyPackage(
                        "vmpi",
                        "vmpi.process",
                        "vmpi.rank",
                        "vmpi.comm",
                        "vmpi.vprotocol.replay",
                        "vmpi.vprotocol.protection",
                        "vmpi.senderbased",
                        "vmpi.pessimist")
                .should()
                .beFinal()
                .check(CLASSES);
    }

    @Test
    void noPackagesFormACycle() {
        slices().matching("vmpi.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    /** It follows links to folders, and so may delete a user's files. {@code FileRemoval} does not. */
    @Test
    void nothingDeletesWithAgrona() {
        noClasses()
                .should()
                .accessTargetWhere(target(owner(type(IoUtil.class))).and(target(name("delete"))))
                .check(CLASSES);
    }

    @Test
    void onlyTheFileStoreKnowsChronicle() {
        noClasses()
                .that()
                .resideOutsideOfPackage("vmpi.vprotocol.file..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("net.openhft..")
                .check(CLASSES);
    }

    /** The class data leaves out what only these packages load: Java 17 cannot share class files as old as ASM's. */
    @Test
    void onlyTheRewritersKnowAsm() {
        noClasses()
                .that()
                .resideOutsideOfPackage("vmpi.vprotocol..rewrite..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.objectweb..")
                .check(CLASSES);
    }

    @Test
    void protocolLogicOwnsNoThreadClockSocketOrFile() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "vmpi.pml.host",
                        "vmpi.senderbased",
                        "vmpi.pessimist",
                        "vmpi.vprotocol.replay",
                        "vmpi.coordinator",
                        "vmpi.vprotocol.store",
                        "vmpi.vprotocol.copy",
                        "vmpi.vprotocol.log")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.net", "java.nio.channels")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(Thread.class, Files.class)
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .check(CLASSES);
    }

    private static String[] packages(String... inVprotocol) {
        return Stream.of(inVprotocol).map("vmpi.vprotocol"::concat).toArray(String[]::new);
    }
}
