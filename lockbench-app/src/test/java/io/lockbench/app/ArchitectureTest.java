package io.lockbench.app;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.lockbench.adapters.jdbc.SqlDialect;
import io.lockbench.domain.workload.ServiceSpec;
import io.lockbench.domain.workload.SqlSpec;
import io.lockbench.domain.workload.StockSpec;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages("io.lockbench");

    @Test
    void domainImportsNoFrameworkDatabaseNetworkOrFileApi() {
        classes()
                .that()
                .resideInAPackage("io.lockbench.domain..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "io.lockbench.domain..",
                        "java.lang..",
                        "java.util..",
                        "java.time..",
                        "java.math",
                        "java.nio",
                        "java.nio.charset",
                        "java.security",
                        "org.jspecify..",
                        "com.fasterxml.jackson.annotation",
                        "org.HdrHistogram",
                        "org.apache.commons..",
                        "io.github.resilience4j..")
                .check(CLASSES);
    }

    @Test
    void noAdapterImportsASibling() {
        slices().matching("io.lockbench.adapters.(*)..")
                .should()
                .notDependOnEachOther()
                .check(CLASSES);
    }

    @Test
    void sharedJdbcPackageImportsNoEngine() {
        noClasses()
                .that()
                .resideInAPackage("..adapters.jdbc")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("..adapters.jdbc.*", "com.mysql..")
                .check(CLASSES);
    }

    @Test
    void onlyBootstrapSelectsDialect() {
        classes()
                .that()
                .implement(SqlDialect.class)
                .should()
                .onlyHaveDependentClassesThat()
                .resideInAnyPackage("..app.bootstrap", "..adapters.jdbc.*")
                .check(CLASSES);
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("io.lockbench.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void engineImportsNoWorkload() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "..domain.operation",
                        "..domain.load",
                        "..domain.metrics",
                        "..domain.history",
                        "..domain.invariant",
                        "..domain.fault")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..domain.workload..")
                .check(CLASSES);
    }

    @Test
    void useCasesAndReportsImportNoConcreteWorkloadSpec() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "..domain.experiment",
                        "..domain.application",
                        "..domain.analysis",
                        "..adapters.report",
                        "..app.cli",
                        "..app.web")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(StockSpec.class, SqlSpec.class, ServiceSpec.class)
                .check(CLASSES);
    }
}
