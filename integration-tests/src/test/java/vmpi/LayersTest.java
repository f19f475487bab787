package vmpi;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.nio.file.Files;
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
                        "vmpi.place..",
                        "vmpi.node..",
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
                .mayOnlyBeAccessedByLayers("api")
                .whereLayer("v")
                .mayOnlyBeAccessedByLayers("outside")
                .whereLayer("host")
                .mayOnlyBeAccessedByLayers("wiring")
                .whereLayer("btl")
                .mayOnlyBeAccessedByLayers("host", "wiring")
                .check(CLASSES);
    }

    @Test
    void noPackagesFormACycle() {
        slices().matching("vmpi.(**)").should().beFreeOfCycles().check(CLASSES);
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
                .resideOutsideOfPackage("vmpi.vprotocol.capture..rewrite..")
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
}
