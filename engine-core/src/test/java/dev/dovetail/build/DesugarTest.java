package dev.dovetail.build;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeModel;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DesugarTest {
  private static final String SAMPLE =
      """
      import java.util.*;
      import java.util.function.*;

      public class Sample implements Supplier<List<Object>> {
        record Point(int x, double y, char mark, boolean seen, String name) {}

        interface Greeter {
          default Supplier<String> greet(long times) { return () -> "hello" + times; }
        }

        private long secret = 7;

        class Inner {
          LongBinaryOperator adder(double by) { return (a, b) -> a + b + secret + (long) by; }
        }

        static String describe(Object value) {
          return switch (value) {
            case null -> "null";
            case Point point when point.x() > 0 -> "right";
            case Point _ -> "left";
            case Number _ -> "number";
            default -> "other";
          };
        }

        public List<Object> get() {
          ToLongFunction<Integer> widened = Integer::intValue;
          Function<Character, Integer> code = Integer::valueOf;
          IntFunction<Object> boxed = Objects::toString;
          Function<String, StringBuilder> made = StringBuilder::new;
          List<Object> found = new ArrayList<>();
          Consumer<Object> dropsResult = found::add;
          dropsResult.accept(widened.applyAsLong(-3));
          Collections.addAll(found, code.apply('a'), boxed.apply(5), made.apply("b").toString());
          found.add(new Greeter() {}.greet(2).get());
          found.add(new Inner().adder(1.5).applyAsLong(10, 100));
          List<Point> points = new ArrayList<>();
          for (double y : new double[] {0.0, -0.0, Double.NaN, Double.NaN}) {
            points.add(new Point(1, y, 'c', true, null));
            points.add(new Point(-1, y, 'c', false, new String("name")));
          }
          for (Point point : points) {
            Collections.addAll(found, describe(point), point.hashCode(), point.equals(null));
            points.forEach(other -> found.add(point.equals(other)));
          }
          Collections.addAll(found, describe(null), describe(1), describe(""));
          return found;
        }
      }
      """;

  @TempDir Path folder;

  @Test
  void theProgramGivesTheSameResultsWithoutDynamicCalls() throws Exception {
    compile(SAMPLE);
    List<?> before = run();
    assertThat(classes()).anyMatch(DesugarTest::bootstraps);

    desugar();
    desugar();

    assertThat(classes()).noneMatch(DesugarTest::bootstraps);
    assertThat(run()).isEqualTo(before).hasSize(97);
  }

  @Test
  void aBuildThatWasInterruptedBeforeANestsHostIsCompletedByTheNext() throws Exception {
    compile(SAMPLE);
    List<?> before = run();
    byte[] host = Files.readAllBytes(folder.resolve("Sample.class"));
    desugar();
    Files.write(folder.resolve("Sample.class"), host);

    desugar();

    assertThat(run()).isEqualTo(before);
  }

  @Test
  void lambdasThatTheSourceNoLongerHasAreDeleted() throws Exception {
    compile("class Sample { Runnable first = () -> {}, second = () -> {}; }");
    desugar();
    compile("class Sample { Runnable first = () -> {}; }");
    desugar();

    assertThat(classes())
        .map(type -> type.thisClass().asInternalName())
        .containsExactlyInAnyOrder("Sample", "Sample$$Lambda0");
  }

  private void compile(String source) throws IOException {
    String file = Files.writeString(folder.resolve("Sample.java"), source).toString();
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-XDstringConcat=inline", file))
        .isZero();
  }

  private void desugar() throws IOException {
    Desugar.main(new String[] {folder.toString()});
  }

  private List<?> run() throws Exception {
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      Object sample = loader.loadClass("Sample").getConstructor().newInstance();
      return (List<?>) ((Supplier<?>) sample).get();
    }
  }

  private List<ClassModel> classes() throws IOException {
    List<ClassModel> classes = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.class")) {
      for (Path file : files) {
        classes.add(ClassFile.of().parse(file));
      }
    }
    return classes;
  }

  /** A record's toString is seldom called, and stays dynamic. */
  private static boolean bootstraps(ClassModel type) {
    return type.methods().stream()
        .flatMap(method -> method.code().stream())
        .flatMap(CodeModel::elementStream)
        .anyMatch(each ->
            each instanceof InvokeDynamicInstruction call && !call.name().equalsString("toString"));
  }
}
