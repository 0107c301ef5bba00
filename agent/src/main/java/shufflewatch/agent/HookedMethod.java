package shufflewatch.agent;

import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Makes one method call {@link Hooks}: on entry, and where its answer is wanted, on returning and on throwing. */
final class HookedMethod extends MethodVisitor implements Opcodes {
  private static final String HOOKS = Type.getInternalName(Hooks.class);
  /** The hook point, the receiver, the argument array twice, an index, and a value of up to two slots. */
  private static final int EXTRA_STACK = 7;

  private final HookPoint point;
  private final Type[] parameters;
  private final Label body = new Label();

  HookedMethod(MethodVisitor next, HookPoint point, String descriptor) {
    super(ASM9, next);
    this.point = point;
    this.parameters = Type.getArgumentTypes(descriptor);
  }

  @Override
  public void visitCode() {
    super.visitCode();
    super.visitIntInsn(BIPUSH, point.ordinal());
    super.visitVarInsn(ALOAD, 0);
    pushArguments();
    callHook("entered", "(ILjava/lang/Object;[Ljava/lang/Object;)V");
    super.visitLabel(body);
  }

  @Override
  public void visitInsn(int opcode) {
    if (opcode == ARETURN && point.wantsAnswer()) passOnAnswer();
    super.visitInsn(opcode);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    if (point.wantsAnswer()) {
      // Declared last, so that the method's own handlers still come first.
      Label handler = new Label();
      super.visitTryCatchBlock(body, handler, handler, null);
      super.visitLabel(handler);
      super.visitFrame(F_NEW, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"});
      passOnAnswer();
      super.visitInsn(ATHROW);
    }
    super.visitMaxs(maxStack + EXTRA_STACK, maxLocals);
  }

  /** Pushes the arguments as an array. No hook uses a primitive other than int, so those stay null. */
  private void pushArguments() {
    super.visitIntInsn(SIPUSH, parameters.length);
    super.visitTypeInsn(ANEWARRAY, "java/lang/Object");
    int slot = 1;
    for (int index = 0; index < parameters.length; index++) {
      Type type = parameters[index];
      boolean isInt = type.getSort() == Type.INT;
      if (isInt || type.getSort() == Type.OBJECT || type.getSort() == Type.ARRAY) {
        super.visitInsn(DUP);
        super.visitIntInsn(SIPUSH, index);
        super.visitVarInsn(type.getOpcode(ILOAD), slot);
        if (isInt) super.visitMethodInsn(INVOKESTATIC, "java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;", false);
        super.visitInsn(AASTORE);
      }
      slot += type.getSize();
    }
  }

  private void passOnAnswer() {
    super.visitInsn(DUP);
    callHook("answered", "(Ljava/lang/Object;)V");
  }

  private void callHook(String name, String descriptor) {
    super.visitMethodInsn(INVOKESTATIC, HOOKS, name, descriptor, false);
  }
}
