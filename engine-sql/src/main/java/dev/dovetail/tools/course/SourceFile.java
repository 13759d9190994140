package dev.dovetail.tools.course;

import dev.dovetail.sql.api.joins.JoinCostModel;
import dev.dovetail.sql.api.joins.JoinEnumerator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Compiles one Java source file in memory, and loads its classes. */
final class SourceFile extends ClassLoader {
  private final Map<String, ByteArrayOutputStream> classes = new TreeMap<>();

  private SourceFile() {
    super(SourceFile.class.getClassLoader());
  }

  /** A new instance of the file's one top-level class that is an enumerator or a cost model. */
  static Object instantiate(String fileName, String source) {
    SourceFile loader = new SourceFile();
    loader.compile(fileName, source);
    try {
      List<Class<?>> found = new ArrayList<>();
      for (String name : loader.classes.keySet()) {
        Class<?> type = loader.loadClass(name);
        if (type.getEnclosingClass() == null
            && !Modifier.isAbstract(type.getModifiers())
            && (JoinEnumerator.class.isAssignableFrom(type)
                || JoinCostModel.class.isAssignableFrom(type))) {
          found.add(type);
        }
      }
      if (found.size() != 1) {
        throw new StudentMistake(
            "%s must have one class that implements JoinEnumerator or JoinCostModel, but has %d"
                .formatted(fileName, found.size()));
      }
      return newInstance(found.getFirst());
    } catch (ReflectiveOperationException e) {
      throw new StudentMistake(
          "the class in " + fileName + " needs a constructor without parameters");
    }
  }

  private static Object newInstance(Class<?> type) throws ReflectiveOperationException {
    Constructor<?> constructor = type.getDeclaredConstructor();
    constructor.setAccessible(true);
    try {
      return constructor.newInstance();
    } catch (InvocationTargetException | ExceptionInInitializerError e) {
      throw StudentMistake.threw(Objects.requireNonNullElse(e.getCause(), e), type);
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    ByteArrayOutputStream code = classes.get(name);
    if (code == null) {
      throw new ClassNotFoundException(name);
    }
    return defineClass(name, code.toByteArray(), 0, code.size());
  }

  private void compile(String fileName, String source) {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    if (compiler == null) {
      throw new StudentMistake(
          "compiling " + fileName + " needs a JDK, but this Java has no compiler");
    }
    JavaFileObject file =
        new SimpleJavaFileObject(Path.of(fileName).toUri(), JavaFileObject.Kind.SOURCE) {
          @Override
          public String getName() {
            return fileName;
          }

          @Override
          public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return source;
          }

          /** The file may have any name, as under the {@code java} command. */
          @Override
          public boolean isNameCompatible(String simpleName, Kind wanted) {
            return wanted == Kind.SOURCE && !simpleName.endsWith("-info");
          }
        };
    StringWriter messages = new StringWriter();
    try (JavaFileManager output = new InMemory(compiler.getStandardFileManager(null, null, null))) {
      if (!compiler
          .getTask(messages, output, null, List.of("-proc:none"), null, List.of(file))
          .call()) {
        throw new StudentMistake(fileName + " does not compile:\n" + messages.toString().strip());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private final class InMemory extends ForwardingJavaFileManager<JavaFileManager> {
    InMemory(JavaFileManager standard) {
      super(standard);
    }

    @Override
    public JavaFileObject getJavaFileForOutput(
        Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
      return new SimpleJavaFileObject(URI.create("memory:///class"), kind) {
        @Override
        public OutputStream openOutputStream() {
          return classes.computeIfAbsent(name, _ -> new ByteArrayOutputStream());
        }
      };
    }
  }
}
