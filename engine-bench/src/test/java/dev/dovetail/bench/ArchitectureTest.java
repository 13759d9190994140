package dev.dovetail.bench;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Holds the directions in which packages may depend on each other. */
class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(
              location -> !location.contains("test-classes") && !location.contains("Test"))
          .importPackages("dev.dovetail");

  @Test
  void theOptimizerNeedsNeitherArrowNorTheExecutor() {
    forbid(
        "dev.dovetail.core..",
        "dev.dovetail.exec..",
        "dev.dovetail.sql..",
        "dev.dovetail.tools..",
        "org.apache.arrow..");
  }

  @Test
  void theExecutorKnowsNoSql() {
    forbid("dev.dovetail.exec..", "dev.dovetail.sql..", "dev.dovetail.tools..", "java.sql..");
  }

  @Test
  void operatorsNeverImportEachOther() {
    slices()
        .matching("dev.dovetail.exec.operator.(*)..")
        .should()
        .notDependOnEachOther()
        .check(PRODUCT);
  }

  @Test
  void noPackagesFormACycle() {
    slices().matching("dev.dovetail.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void theLibraryKnowsNoTool() {
    forbid("dev.dovetail.sql..", "dev.dovetail.tools..");
  }

  @Test
  void theThreadPoolKnowsNothingOfWhatItRuns() {

    noClasses()
        .that()
        .resideInAPackage("..exec.task")
        .should()
        .dependOnClassesThat(resideInAPackage("..exec..").and(not(resideInAPackage("..exec.task"))))
        .check(PRODUCT);
  }

  @Test
  void dataAndAlgorithmsKnowNoPipeline() {
    for (String name :
        List.of("vector", "kernel", "eval", "hash", "order", "scan", "storage", "format")) {
      forbid(
          "dev.dovetail.exec." + name + "..",
          "..exec.pipeline..",
          "..exec.operator..",
          "..exec.physical..");
    }
  }

  @Test
  void onlyTheScheduleAssemblesOperators() {
    confine(
        "..exec.schedule..",
        "..exec.schedule..",
        "dev.dovetail.sql.session..",
        "dev.dovetail.bench..");
    for (String name : List.of("lower", "physical", "pipeline", "profile", "joinfilter")) {
      forbid("dev.dovetail.exec." + name + "..", "..exec.operator..");
    }
  }

  @Test
  void queriesReadTablesThroughTheSourceContract() {
    for (String reader : List.of("..exec.schedule..", "..exec.operator.scan..")) {
      forbid(reader, "..exec.format..");
      noClasses()
          .that()
          .resideInAPackage(reader)
          .should()
          .dependOnClassesThat()
          .haveSimpleName("StoredTable")
          .check(PRODUCT);
    }
  }

  /** Otherwise a statement or a format could open a file that file_access forbids. */
  @Test
  void onlyUserPathTurnsAStatementsTextIntoAPath() {
    DescribedPredicate<JavaAccess<?>> makesAPath =
        DescribedPredicate.describe(
            "makes a path from text",
            access ->
                access
                    .getTarget()
                    .getFullName()
                    .matches(
                        "java.nio.file.(Path.of|Paths.get|FileSystem.getPath)\\(.*|java.io.(RandomAccess)?File(InputStream|OutputStream|Reader|Writer)?.<init>\\(java.lang.String.*"
                            + "|dev.dovetail.exec.file.UserPath.trusted\\(.*"));
    noClasses()
        .that()
        .resideInAnyPackage(
            "..exec.file..",
            "..exec.format..",
            "..exec.function..",
            "..sql.bind..",
            "..sql.session..")
        .and()
        .haveNameNotMatching(".*\\.(UserPath|Glob|OpenStreams|PartitionedExport\\$Partition)")
        .should()
        .accessTargetWhere(makesAPath)
        .check(PRODUCT);
  }

  @Test
  void librariesStayBehindTheirPackages() {
    confine("..net.sf.jsqlparser..", "dev.dovetail.sql.parse..", "dev.dovetail.sql.bind..");
    confine("io.trino..", "dev.dovetail.sql.datasets..", "dev.dovetail.bench..");
    confine("picocli..", "dev.dovetail.tools.cli..", "dev.dovetail.bench..");
    confine("org.duckdb..", "dev.dovetail.bench..");
    confine("org.openjdk.jmh..", "dev.dovetail.bench..");
  }

  private static void forbid(String from, String... targets) {
    noClasses()
        .that()
        .resideInAPackage(from)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(targets)
        .check(PRODUCT);
  }

  private static void confine(String library, String... users) {
    noClasses()
        .that()
        .resideOutsideOfPackages(users)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(PRODUCT);
  }
}
