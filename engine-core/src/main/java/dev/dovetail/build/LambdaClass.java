package dev.dovetail.build;

import static java.lang.constant.ConstantDescs.CD_Character;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_char;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.attribute.NestHostAttribute;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodType;
import java.util.Objects;

/** The class that {@link LambdaMetafactory} would make for one lambda or method reference. */
final class LambdaClass {
  /** A static method that takes the captured values, as the dynamic call did. */
  static final String FACTORY = "of";

  private static final String ONLY_INSTANCE = "INSTANCE";
  private static final ClassDesc NUMBER = ClassDesc.of(Number.class.getName());

  private final ClassDesc self;
  private final MethodTypeDesc factory;
  private final String methodName;

  /** The interface's method as it is declared, and with its type arguments filled in. */
  private final MethodTypeDesc erased;

  private final MethodTypeDesc instantiated;
  private final DirectMethodHandleDesc target;

  /** Only the class itself could call a method by {@code invokespecial}. */
  static boolean suits(InvokeDynamicInstruction call) {
    return call.bootstrapMethod().methodName().equals("metafactory")
        && call.bootstrapArgs().get(1) instanceof DirectMethodHandleDesc target
        && target.refKind() != MethodHandleInfo.REF_invokeSpecial;
  }

  LambdaClass(ClassDesc self, InvokeDynamicInstruction call) {
    this.self = self;
    this.factory = call.typeSymbol();
    this.methodName = call.name().stringValue();
    this.erased = (MethodTypeDesc) call.bootstrapArgs().get(0);
    this.target = (DirectMethodHandleDesc) call.bootstrapArgs().get(1);
    this.instantiated = (MethodTypeDesc) call.bootstrapArgs().get(2);
  }

  byte[] build(ClassDesc nestHost) {
    return ClassFile.of()
        .build(
            self,
            out -> {
              out.withFlags(ClassFile.ACC_FINAL | ClassFile.ACC_SYNTHETIC)
                  .withInterfaceSymbols(factory.returnType())
                  .with(NestHostAttribute.of(nestHost))
                  .withMethodBody(methodName, erased, ClassFile.ACC_PUBLIC, this::callTarget);
              addConstructor(out);
              addFactory(out);
            });
  }

  private void addConstructor(ClassBuilder out) {
    for (int i = 0; i < factory.parameterCount(); i++) {
      out.withField(
          "captured" + i, factory.parameterType(i), ClassFile.ACC_PRIVATE | ClassFile.ACC_FINAL);
    }
    out.withMethodBody(
        INIT_NAME,
        factory.changeReturnType(CD_void),
        ClassFile.ACC_PRIVATE,
        code -> {
          code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void);
          for (int i = 0; i < factory.parameterCount(); i++) {
            loadParameter(factory, i, code.aload(0))
                .putfield(self, "captured" + i, factory.parameterType(i));
          }
          code.return_();
        });
  }

  /** A lambda that captures nothing is one object, as it is in the JVM. */
  private void addFactory(ClassBuilder out) {
    if (factory.parameterCount() > 0) {
      out.withMethodBody(FACTORY, factory, ClassFile.ACC_STATIC, code -> create(code).areturn());
      return;
    }
    out.withField(
            ONLY_INSTANCE, self, ClassFile.ACC_PRIVATE | ClassFile.ACC_STATIC | ClassFile.ACC_FINAL)
        .withMethodBody(
            CLASS_INIT_NAME,
            MTD_void,
            ClassFile.ACC_STATIC,
            code -> create(code).putstatic(self, ONLY_INSTANCE, self).return_())
        .withMethodBody(
            FACTORY,
            factory,
            ClassFile.ACC_STATIC,
            code -> code.getstatic(self, ONLY_INSTANCE, self).areturn());
  }

  private CodeBuilder create(CodeBuilder code) {
    code.new_(self).dup();
    for (int i = 0; i < factory.parameterCount(); i++) {
      loadParameter(factory, i, code);
    }
    return code.invokespecial(self, INIT_NAME, factory.changeReturnType(CD_void));
  }

  private void callTarget(CodeBuilder code) {
    MethodTypeDesc wanted = target.invocationType();
    int captured = factory.parameterCount();
    if (target.kind() == DirectMethodHandleDesc.Kind.CONSTRUCTOR) {
      code.new_(target.owner()).dup();
    }
    for (int i = 0; i < captured; i++) {
      code.aload(0).getfield(self, "captured" + i, factory.parameterType(i));
    }
    for (int i = 0; i < erased.parameterCount(); i++) {
      loadParameter(erased, i, code);
      convert(erased.parameterType(i), instantiated.parameterType(i), code);
      convert(instantiated.parameterType(i), wanted.parameterType(captured + i), code);
    }
    Opcode call =
        switch (target.kind()) {
          case STATIC, INTERFACE_STATIC -> Opcode.INVOKESTATIC;
          case INTERFACE_VIRTUAL -> Opcode.INVOKEINTERFACE;
          case CONSTRUCTOR -> Opcode.INVOKESPECIAL;
          default -> Opcode.INVOKEVIRTUAL;
        };
    code.invoke(
        call,
        target.owner(),
        target.methodName(),
        MethodTypeDesc.ofDescriptor(target.lookupDescriptor()),
        target.isOwnerInterface());
    if (!erased.returnType().equals(CD_void)) {
      convert(wanted.returnType(), erased.returnType(), code);
    }
    code.return_(TypeKind.from(erased.returnType()));
  }

  private static CodeBuilder loadParameter(MethodTypeDesc method, int index, CodeBuilder code) {
    return code.loadLocal(TypeKind.from(method.parameterType(index)), code.parameterSlot(index));
  }

  /** Casts, boxes, unboxes or widens the value on the stack. */
  private static void convert(ClassDesc from, ClassDesc to, CodeBuilder code) {
    if (from.equals(to) || (!from.isPrimitive() && to.equals(CD_Object))) {
      return;
    }
    if (from.isPrimitive() && to.isPrimitive()) {
      code.conversion(TypeKind.from(from).asLoadable(), TypeKind.from(to).asLoadable());
    } else if (from.isPrimitive()) {
      code.invokestatic(wrapperOf(from), "valueOf", MethodTypeDesc.of(wrapperOf(from), from));
    } else if (to.isPrimitive()) {
      ClassDesc unboxed = from.equals(CD_Character) ? CD_char : to;
      ClassDesc box =
          unboxed.equals(CD_char) || unboxed.equals(CD_boolean) ? wrapperOf(unboxed) : NUMBER;
      code.checkcast(box)
          .invokevirtual(box, unboxed.displayName() + "Value", MethodTypeDesc.of(unboxed));
      convert(unboxed, to, code);
    } else {
      code.checkcast(to);
    }
  }

  static ClassDesc wrapperOf(ClassDesc primitive) {
    Class<?> type = Objects.requireNonNull(Class.forPrimitiveName(primitive.displayName()));
    return ClassDesc.of(MethodType.methodType(type).wrap().returnType().getName());
  }
}
