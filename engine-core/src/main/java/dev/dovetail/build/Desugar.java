package dev.dovetail.build;

import java.io.IOException;
import java.lang.classfile.Attribute;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.attribute.NestMembersAttribute;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.AccessFlag;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Replaces most {@code invokedynamic} instructions in a folder of classes by ordinary calls.
 *
 * <p>Javac leaves lambdas, switches on types, and the {@code equals} and {@code hashCode} of
 * records for the JVM to generate when each is first used. That takes nearly half of a new
 * process's first statement, and the generated code is slow until the JIT compiler's last tier has
 * seen it. The build writes the same code once instead. The program means the same without this
 * step.
 */
public final class Desugar {
  /** Replacing one call by another leaves a method's stack maps true, so they are copied. */
  private static final ClassFile KEEPING_STACK_MAPS =
      ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS);

  private static final String LAMBDA = "$$Lambda";

  private final Path folder;
  private final Set<Path> liveMembers = new HashSet<>();

  /**
   * By top-level class, the lambdas' classes, which must join its nest to reach private methods.
   */
  private final Map<ClassDesc, Set<ClassDesc>> lambdasByHost = new HashMap<>();

  private Desugar(Path folder) {
    this.folder = folder;
  }

  public static void main(String[] arguments) throws IOException {
    Desugar desugar = new Desugar(Path.of(arguments[0]));
    // A$B.class sorts before A.class, so a nest is complete by the time its host is written.
    for (Path file : desugar.classFiles()) {
      if (!file.getFileName().toString().contains(LAMBDA)) {
        desugar.rewrite(file);
      }
    }
    desugar.deleteLambdasOfEarlierBuilds();
  }

  /** This package is left alone, since it may be running from that folder. */
  private List<Path> classFiles() throws IOException {
    Path own = folder.resolve(Desugar.class.getPackageName().replace('.', '/'));
    try (Stream<Path> files = Files.walk(folder)) {
      return files
          .filter(file -> file.toString().endsWith(".class") && !file.startsWith(own))
          .sorted()
          .toList();
    }
  }

  private void deleteLambdasOfEarlierBuilds() throws IOException {
    for (Path file : classFiles()) {
      if (file.getFileName().toString().contains(LAMBDA) && !liveMembers.contains(file)) {
        Files.delete(file);
      }
    }
  }

  private void rewrite(Path file) throws IOException {
    Rewrite rewrite = new Rewrite(ClassFile.of().parse(file));
    byte[] calling = rewrite.replaceCalls();
    for (Map.Entry<ClassDesc, byte[]> lambda : rewrite.lambdas.entrySet()) {
      Files.write(beside(file, lambda.getKey()), lambda.getValue());
    }
    Set<ClassDesc> nest =
        lambdasByHost.computeIfAbsent(rewrite.nestHost, _ -> new LinkedHashSet<>());
    nest.addAll(lambdasCalledBy(calling));
    List<ClassDesc> before = rewrite.oldNestMembers();
    Set<ClassDesc> members = new LinkedHashSet<>(before);
    members.addAll(lambdasByHost.getOrDefault(rewrite.self, Set.of()));
    members.forEach(member -> liveMembers.add(beside(file, member)));
    if (!rewrite.lambdas.isEmpty()
        || !rewrite.helpers.isEmpty()
        || members.size() > before.size()) {
      // Nothing would compile a half-written class again, since its source has not changed.
      Path unfinished = file.resolveSibling(file.getFileName() + ".tmp");
      Files.write(unfinished, rewrite.addHelpers(calling, List.copyOf(members)));
      Files.move(unfinished, file, StandardCopyOption.ATOMIC_MOVE);
    }
  }

  /** These include the lambdas of an earlier run, which may have been stopped before their host. */
  private static List<ClassDesc> lambdasCalledBy(byte[] bytes) {
    List<ClassDesc> lambdas = new ArrayList<>();
    for (PoolEntry entry : ClassFile.of().parse(bytes).constantPool()) {
      if (entry instanceof ClassEntry type && type.asInternalName().contains(LAMBDA)) {
        lambdas.add(type.asSymbol());
      }
    }
    return lambdas;
  }

  private static Path beside(Path file, ClassDesc type) {
    return file.resolveSibling(type.displayName() + ".class");
  }

  /** The work on one class. */
  private static final class Rewrite {
    private record Helper(String name, MethodTypeDesc type, Consumer<CodeBuilder> body) {}

    final ClassDesc self;
    final ClassDesc nestHost;
    final Map<ClassDesc, byte[]> lambdas = new LinkedHashMap<>();
    final List<Helper> helpers = new ArrayList<>();
    private final ClassModel model;

    Rewrite(ClassModel model) {
      this.model = model;
      this.self = model.thisClass().asSymbol();
      this.nestHost =
          model
              .findAttribute(Attributes.nestHost())
              .map(host -> host.nestHost().asSymbol())
              .orElse(self);
    }

    byte[] replaceCalls() {
      return KEEPING_STACK_MAPS.transformClass(
          model,
          ClassTransform.transformingMethods((method, element) -> {
            if (element instanceof CodeModel code && hasDynamicCalls(code)) {
              method.withCode(out -> copy(code, out));
            } else {
              method.with(element);
            }
          }));
    }

    private static boolean hasDynamicCalls(CodeModel code) {
      return code.elementStream().anyMatch(InvokeDynamicInstruction.class::isInstance);
    }

    private void copy(CodeModel code, CodeBuilder out) {
      for (CodeElement element : code) {
        // Annotations on local variables hold offsets into the old code, and nothing reads them.
        if (element instanceof Attribute<?>) {
          continue;
        }
        if (!(element instanceof InvokeDynamicInstruction call && replace(call, out))) {
          out.with(element);
        }
      }
      code.findAttribute(Attributes.stackMapTable()).ifPresent(out::with);
    }

    /** Returns false for a call of any other kind, which stays as it is. */
    private boolean replace(InvokeDynamicInstruction call, CodeBuilder out) {
      MethodTypeDesc type = call.typeSymbol();
      if (LambdaClass.suits(call)) {
        ClassDesc name = self.nested(LAMBDA.substring(1) + lambdas.size());
        lambdas.put(name, new LambdaClass(name, call).build(nestHost));
        out.invokestatic(name, LambdaClass.FACTORY, type);
        return true;
      }
      Consumer<CodeBuilder> body = PlainBodies.of(call);
      if (body != null) {
        helpers.add(new Helper(call.name().stringValue() + "$" + helpers.size(), type, body));
        out.invokestatic(
            self, helpers.getLast().name(), type, model.flags().has(AccessFlag.INTERFACE));
      }
      return body != null;
    }

    List<ClassDesc> oldNestMembers() {
      return model.findAttribute(Attributes.nestMembers()).stream()
          .flatMap(nest -> nest.nestMembers().stream().map(ClassEntry::asSymbol))
          .toList();
    }

    byte[] addHelpers(byte[] bytes, List<ClassDesc> members) {
      int flags = ClassFile.ACC_PRIVATE | ClassFile.ACC_STATIC | ClassFile.ACC_SYNTHETIC;
      ClassTransform additions =
          ClassTransform.endHandler(out -> {
            helpers.forEach(
                each -> out.withMethodBody(each.name(), each.type(), flags, each.body()));
            if (!members.isEmpty()) {
              out.with(NestMembersAttribute.ofSymbols(members));
            }
          });
      return ClassFile.of().transformClass(ClassFile.of().parse(bytes), additions);
    }
  }
}
