package dev.dovetail.release;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.Interval;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.function.UserFunction;
import dev.dovetail.sql.api.Appender;
import dev.dovetail.sql.api.Database;
import dev.dovetail.sql.api.Result;
import dev.dovetail.sql.api.Session;
import dev.dovetail.sql.jdbc.DovetailDriver;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** Lists the signatures of the classes that docs/java.md calls public. */
final class JavaSurface {
  private static final List<Class<?>> PUBLIC_CLASSES =
      List.of(
          Database.class,
          Session.class,
          Result.class,
          Appender.class,
          DovetailDriver.class,
          SqlException.class,
          ErrorCode.class,
          SqlType.class,
          Interval.class,
          UserFunction.class);

  private JavaSurface() {}

  static Set<String> list() {
    Set<String> lines = new TreeSet<>();
    PUBLIC_CLASSES.forEach(type -> describe(type, lines));
    Stream.of(ErrorCode.values())
        .forEach(code -> lines.add("SQLSTATE of " + code.name() + " is " + code.sqlState()));
    return lines;
  }

  private static void describe(Class<?> type, Set<String> lines) {
    String name = type.getName();
    lines.add(name + (type.isInterface() ? " is an interface" : " is a class"));
    if (!type.isEnum() && !type.isSealed() && !Modifier.isFinal(type.getModifiers())) {
      // A new abstract method would break the programs that implement the type.
      List<String> required =
          Stream.of(type.getMethods())
              .filter(method -> Modifier.isAbstract(method.getModifiers()))
              .map(Method::getName)
              .sorted()
              .toList();
      lines.add(name + " can be extended by implementing " + required);
    }
    for (Class<?> parent = type; parent != null; parent = parent.getSuperclass()) {
      if (parent != type && parent != Object.class) {
        lines.add(name + " extends " + parent.getName());
      }
      Stream.of(parent.getInterfaces())
          .forEach(each -> lines.add(name + " implements " + each.getName()));
    }
    describe(type.getConstructors(), constructor -> constructor.toGenericString(), lines);
    describe(type.getMethods(), Method::toGenericString, lines);
    describe(type.getFields(), field -> field.toGenericString(), lines);
    Stream.of(type.getDeclaredClasses())
        .filter(nested -> Modifier.isPublic(nested.getModifiers()))
        .forEach(nested -> describe(nested, lines));
  }

  /** Leaves out the modifiers that a caller cannot notice. */
  private static <T extends Member> void describe(
      T[] members, Function<T, String> signature, Set<String> lines) {
    Stream.of(members)
        .filter(member -> member.getDeclaringClass().getName().startsWith("dev.dovetail."))
        .filter(member -> !member.isSynthetic())
        .map(member -> signature.apply(member).replaceAll("\\b(public|final|synchronized) ", ""))
        .forEach(lines::add);
  }
}
