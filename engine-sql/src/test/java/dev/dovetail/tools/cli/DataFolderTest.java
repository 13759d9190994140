package dev.dovetail.tools.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.tools.spark.SparkHome;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code --data} and {@code --part}, and what can be said of {@code --on spark} without Spark. */
class DataFolderTest {
  private record Run(int status, String out, String err) {}

  @TempDir Path folder;

  @Test
  void partsAddUpToTheWholeAndAMissingOneIsNoticed() throws IOException {
    String data = folder.toString();
    assertThat(run("tpch", "--sf=0.02", "--write", data, "--part", "2/2").status()).isZero();
    assertThat(run("tpch", "--data", data).err()).contains("customer", "lacks part 1 of 2");
    run("tpch", "--sf=0.02", "--write", data, "--part", "1/2");
    String query =
        "SELECT count(*), count(DISTINCT l_orderkey * 8 + l_linenumber), sum(l_tax), max(l_comment),"
            + " (SELECT count(*) FROM orders), (SELECT count(*) FROM region) FROM lineitem";
    assertThat(run("--data", data, "--format=csv", "-c", query).out())
        .contains(",30000,5")
        .isEqualTo(run("--tpch=0.02", "--format=csv", "-c", query).out());
    assertThat(run("compare", "--data", data, "--runs=1", "6").status()).isZero();

    Files.copy(folder.resolve("region/part-2-of-2.parquet"), folder.resolve("region.parquet"));
    assertThat(run("tpch", "--data", data).err()).contains("holds the table region twice");
    Files.move(folder.resolve("region.parquet"), folder.resolve("region/part-1-of-3.parquet"));
    assertThat(run("tpch", "--data", data).err()).contains("mixes parts");
  }

  @Test
  void optionsThatDoNotGoTogetherAreNamed() {
    String data = folder.toString();
    assertThat(run("tpch", "--data", data).err()).contains("holds no Parquet file");
    assertThat(run("tpch", "--write", data, "--part", "4/3").err()).contains("K from 1 to N");
    assertThat(run("tpch", "--part", "1/3").err()).contains("--part goes with --write");
    assertThat(run("compare", "--data", data, "--sf=1").err()).contains("without a scale factor");
    assertThat(run("--master", "local", "-c", "SELECT 1").err()).contains("need --on spark");
    assertThat(run("tpch", "--on", "spark").err()).contains("--on spark reads Parquet files");
    assertThat(run("explain", "5", "--on", "spark").err()).contains("explain does not go with");
  }

  @Test
  void withoutSparkOneSentenceSaysHowToGetIt() {
    assertThatThrownBy(() -> SparkHome.of(null))
        .hasMessageContainingAll("spark.apache.org", "set SPARK_HOME");
    assertThatThrownBy(() -> SparkHome.of(folder.toString()))
        .hasMessageContaining("does not hold Spark 4");
  }

  private static Run run(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Console console =
        new Console(InputStream.nullInputStream(), out, new PrintWriter(err), false, 0, false);
    return new Run(Main.run(console, arguments), out.toString(), err.toString());
  }
}
