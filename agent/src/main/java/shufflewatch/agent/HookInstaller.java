package shufflewatch.agent;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Adds the hooks as their classes load. Every other class costs one set look-up. */
final class HookInstaller implements ClassFileTransformer {
  private final Set<String> owners = new HashSet<>();

  HookInstaller() {
    for (HookPoint point : HookPoint.values()) owners.add(point.owner);
  }

  @Override
  public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] code) {
    if (!owners.contains(name)) return null;
    long started = System.nanoTime();
    try {
      if (Class.forName(Hooks.class.getName(), false, loader) != Hooks.class) {
        return leaveAlone(name, "Celeborn's class loader has a second copy of the agent's jar.");
      }
      return install(name, code);
    } catch (Throwable fault) {
      return leaveAlone(name, "cannot attach to this Celeborn: " + fault);
    } finally {
      Cost.spentSince(started);
    }
  }

  private static byte[] install(String className, byte[] code) {
    Set<HookPoint> missing = EnumSet.noneOf(HookPoint.class);
    for (HookPoint point : HookPoint.values()) {
      if (point.owner.equals(className)) missing.add(point);
    }
    ClassReader reader = new ClassReader(code);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(new ClassVisitor(Opcodes.ASM9, writer) {
      @Override
      public MethodVisitor visitMethod(int access, String name, String descriptor, String generic, String[] thrown) {
        MethodVisitor method = super.visitMethod(access, name, descriptor, generic, thrown);
        if ((access & Opcodes.ACC_STATIC) != 0) return method;
        for (HookPoint point : missing) {
          if (point.matches(name, descriptor)) {
            missing.remove(point);
            return new HookedMethod(method, point, descriptor);
          }
        }
        return method;
      }
    }, ClassReader.EXPAND_FRAMES);

    if (HookPoint.isRequired(className) && !missing.isEmpty()) {
      return leaveAlone(className, "this agent does not know this version of Celeborn. Integrity checks need 0.6.2 or later.");
    }
    return writer.toByteArray();
  }

  private static byte[] leaveAlone(String className, String reason) {
    if (HookPoint.isRequired(className)) Log.line("Not reporting: " + reason);
    return null;
  }
}
