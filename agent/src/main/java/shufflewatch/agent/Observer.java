package shufflewatch.agent;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Takes each hooked call to the application that it belongs to. */
final class Observer {
  private final Settings settings;
  /** By CommitManager: a notebook can run many applications in one JVM. */
  private final Map<Object, Application> applications = new ConcurrentHashMap<>();
  private final ThreadLocal<Call> currentCall = new ThreadLocal<>();
  private final FlinkJobs flinkJobs = new FlinkJobs();
  private volatile SparkRun sparkRun;

  Observer(Settings settings) {
    this.settings = settings;
  }

  void entered(HookPoint point, Object receiver, Object[] arguments) throws ReflectiveOperationException {
    switch (point) {
      case STARTED:
        applications.put(receiver, Application.start(settings, new Celeborn(receiver), sparkRun));
        break;
      case RANGE_APPLIED:
      case CHUNK_APPLIED:
      case MAP_PARTITION_APPLIED:
        Call call = currentCall.get();
        if (call != null) call.takePlace();
        break;
      case SPARK_EVENT:
        sparkEvent(arguments[0]);
        break;
      case FLINK_JOB_STARTED:
        flinkJobs.started(receiver);
        break;
      case FLINK_JOB_ENDED:
        flinkJobs.ended(receiver, (Enum<?>) arguments[0]);
        break;
      case FLINK_SHUFFLE_ASSIGNED:
        Application owner = applications.get(Reflect.call(Reflect.field(receiver, "lifecycleManager"), "commitManager"));
        if (owner != null) flinkJobs.assigned(owner, arguments[0].toString(), (Integer) arguments[1]);
        break;
      default:
        Application application = applications.get(receiver);
        if (application != null) commitManagerCalled(application, point, receiver, arguments);
    }
  }

  void answered(Object answer) throws ReflectiveOperationException {
    Call call = currentCall.get();
    currentCall.remove();
    if (call != null) call.finish(answer);
  }

  private void commitManagerCalled(Application application, HookPoint point, Object commitManager, Object[] arguments)
      throws ReflectiveOperationException {
    if (point == HookPoint.STOPPED) {
      applications.remove(commitManager);
      application.stop();
      return;
    }
    Shuffle shuffle = application.shuffle((Integer) arguments[0]);
    if (shuffle == null) return;
    switch (point) {
      case REGISTERED:
        application.register(shuffle, arguments[1], arguments[3]);
        break;
      case MAPPER_ENDED:
        // A mapper with no output ends without registering its shuffle.
        if (!shuffle.hasExpired()) application.register(shuffle, arguments[3], arguments[6]);
        currentCall.set(Call.mapper(application, shuffle, arguments));
        break;
      case READER_ENDED:
        currentCall.set(Call.reader(application, shuffle, arguments));
        break;
      default:
        application.expire(shuffle);
    }
  }

  private void sparkEvent(Object event) throws ReflectiveOperationException {
    if (SparkRun.startsWith(event)) sparkRun = new SparkRun(event);
    else if (sparkRun != null) sparkRun.posted(event);
  }
}
