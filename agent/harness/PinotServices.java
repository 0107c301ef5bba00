import java.io.FileReader;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.apache.pinot.spi.env.PinotConfiguration;
import org.apache.pinot.spi.plugin.PluginManager;
import org.apache.pinot.spi.services.ServiceStartable;

/** Starts Pinot services in one JVM, in order. The arguments are pairs: a starter class and its properties file. */
public class PinotServices {
  public static void main(String[] args) {
    try {
      PluginManager.get().init();
      for (int i = 0; i < args.length; i += 2) {
        start(args[i], args[i + 1]);
      }
      System.out.println("Pinot is ready");
      Thread.currentThread().join();
    } catch (Throwable failure) {
      // The services that did start would keep the JVM alive.
      failure.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  private static void start(String starterClass, String propertiesFile) throws Exception {
    Properties properties = new Properties();
    try (FileReader reader = new FileReader(propertiesFile)) {
      properties.load(reader);
    }
    Map<String, Object> settings = new HashMap<>();
    properties.forEach((key, value) -> settings.put((String) key, value));
    ServiceStartable service = (ServiceStartable) Class.forName(starterClass).getConstructor().newInstance();
    service.init(new PinotConfiguration(settings));
    service.start();
  }
}
