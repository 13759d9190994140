package dev.dovetail.build;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_int;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The code of static methods that do what a type switch's or a record's dynamic call does. */
final class PlainBodies {
  private static final ClassDesc OBJECTS = ClassDesc.of(Objects.class.getName());

  private PlainBodies() {}

  /** Null for any other call. */
  static @Nullable Consumer<CodeBuilder> of(InvokeDynamicInstruction call) {
    List<ConstantDesc> arguments = call.bootstrapArgs();
    return switch (call.bootstrapMethod().owner().displayName() + "." + call.name().stringValue()) {
      case "SwitchBootstraps.typeSwitch" ->
          arguments.stream()
                      .allMatch(label -> label instanceof ClassDesc type && !type.isPrimitive())
                  && !call.typeSymbol().parameterType(0).isPrimitive()
              ? out -> typeSwitch(arguments, out)
              : null;
      case "ObjectMethods.equals" ->
          out -> equality((ClassDesc) arguments.getFirst(), fieldsOf(arguments), out);
      case "ObjectMethods.hashCode" -> out -> hash(fieldsOf(arguments), out);
      default -> null;
    };
  }

  /** {@code (value, first)}: the first case from that one on whose type fits, or -1 for null. */
  private static void typeSwitch(List<ConstantDesc> types, CodeBuilder out) {
    out.aload(0).ifThen(Opcode.IFNULL, then -> then.iconst_m1().ireturn());
    for (int i = 0; i < types.size(); i++) {
      Label next = out.newLabel();
      out.aload(0).instanceOf((ClassDesc) types.get(i)).ifeq(next);
      out.iload(1).loadConstant(i).if_icmpgt(next);
      out.loadConstant(i).ireturn().labelBinding(next);
    }
    out.loadConstant(types.size()).ireturn();
  }

  /** The getters follow the record's class and its components' names. */
  private static List<DirectMethodHandleDesc> fieldsOf(List<ConstantDesc> arguments) {
    return arguments.stream().skip(2).map(DirectMethodHandleDesc.class::cast).toList();
  }

  private static void equality(
      ClassDesc self, List<DirectMethodHandleDesc> fields, CodeBuilder out) {
    Label differ = out.newLabel();
    out.aload(0).aload(1).ifThen(Opcode.IF_ACMPEQ, then -> then.iconst_1().ireturn());
    out.aload(1).instanceOf(self).ifeq(differ);
    out.aload(1).checkcast(self).astore(2);
    for (DirectMethodHandleDesc field : fields) {
      ClassDesc type = field.invocationType().returnType();
      out.aload(0).getfield(self, field.methodName(), type);
      out.aload(2).getfield(self, field.methodName(), type);
      if (type.isPrimitive()) {
        out.invokestatic(
                LambdaClass.wrapperOf(type), "compare", MethodTypeDesc.of(CD_int, type, type))
            .ifne(differ);
      } else {
        out.invokestatic(OBJECTS, "equals", MethodTypeDesc.of(CD_boolean, CD_Object, CD_Object))
            .ifeq(differ);
      }
    }
    out.iconst_1().ireturn().labelBinding(differ).iconst_0().ireturn();
  }

  private static void hash(List<DirectMethodHandleDesc> fields, CodeBuilder out) {
    out.iconst_0();
    for (DirectMethodHandleDesc field : fields) {
      ClassDesc type = field.invocationType().returnType();
      out.loadConstant(31).imul().aload(0).getfield(field.owner(), field.methodName(), type);
      if (type.isPrimitive()) {
        out.invokestatic(LambdaClass.wrapperOf(type), "hashCode", MethodTypeDesc.of(CD_int, type));
      } else {
        out.invokestatic(OBJECTS, "hashCode", MethodTypeDesc.of(CD_int, CD_Object));
      }
      out.iadd();
    }
    out.ireturn();
  }
}
