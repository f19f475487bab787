package vmpi.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostNamesTest {
    @ParameterizedTest
    @CsvSource({
        "VM,vm,true",
        "vm,vm.site.test,true",
        "localhost,vm,true",
        "vm.site.test,vm,true",
        "vm.1.site.test,vm,false",
        "vm2,vm,false"
    })
    void aLongerNameIsThisHostOnlyIfItLeadsHere(String name, String own, boolean here) {
        assertThat(HostNames.isHere(name, own, Set.of("vm.site.test", "vm2")::contains))
                .isEqualTo(here);
    }
}
