package shufflewatch.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

class HookInstallerTest {
  private static final String COMMIT_MANAGER = HookPoint.STARTED.owner;

  private final PrintStream standardError = System.err;
  private final ByteArrayOutputStream log = new ByteArrayOutputStream();
  private final ClassLoader loader = getClass().getClassLoader();

  @BeforeEach
  void captureLog() {
    System.setErr(new PrintStream(log, true));
  }

  @AfterEach
  void releaseLog() {
    System.setErr(standardError);
  }

  @Test
  void leavesAnUnknownVersionAloneWithOneLine() {
    ClassWriter older = new ClassWriter(0);
    older.visit(Opcodes.V1_8, Opcodes.ACC_ABSTRACT, COMMIT_MANAGER, null, "java/lang/Object", null);
    older.visitMethod(Opcodes.ACC_ABSTRACT, "registerShuffle", "(II)V", null, null);
    assertLeftAlone(loader, older.toByteArray(), "does not know this version");
  }

  @Test
  void leavesAClassThatItCannotReadAlone() {
    assertLeftAlone(loader, new byte[] {1, 2, 3}, "cannot attach");
  }

  @Test
  void leavesCelebornAloneWhereItCouldNotCallTheHooks() throws Exception {
    byte[] known = Files.readAllBytes(Paths.get("target/test-classes", COMMIT_MANAGER + ".class"));
    assertLeftAlone(new ClassLoader(null) {}, known, "cannot attach");
  }

  @Test
  void saysNothingOfOtherClasses() {
    assertNull(new HookInstaller().transform(loader, HookPoint.SPARK_EVENT.owner, null, null, new byte[0]));
    assertNull(new HookInstaller().transform(loader, null, null, null, new byte[0]));
    assertEquals("", log.toString());
  }

  private void assertLeftAlone(ClassLoader definer, byte[] code, String reason) {
    assertNull(new HookInstaller().transform(definer, COMMIT_MANAGER, null, null, code));
    assertTrue(log.toString().matches("\\[shufflewatch] Not reporting: .*" + reason + ".*\\R"), log.toString());
  }
}
