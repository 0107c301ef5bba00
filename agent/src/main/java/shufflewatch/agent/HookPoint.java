package shufflewatch.agent;

/** The methods that the agent listens to. Those of CommitManager are required, and the rest add precision or names. */
enum HookPoint {
  STARTED(Owners.COMMIT_MANAGER, "start", "()V"),
  STOPPED(Owners.COMMIT_MANAGER, "stop", "()V"),
  REGISTERED(Owners.COMMIT_MANAGER, "registerShuffle", "(IIZI)V"),
  EXPIRED(Owners.COMMIT_MANAGER, "removeExpiredShuffle", "(I)V"),
  MAPPER_ENDED(Owners.COMMIT_MANAGER, "finishMapperAttempt", "(IIIIILjava/util/Map;I[I[J)Lscala/Tuple2;"),
  READER_ENDED(Owners.COMMIT_MANAGER, "finishPartition",
      "(IIIILorg/apache/celeborn/common/CommitMetadata;)Lscala/Tuple2;"),

  // Racing calls can return in another order than they took effect. These mark the moment of effect:
  // the first two run under the partition's lock, and the third just before readers can see a mapper's checksums.
  RANGE_APPLIED(Owners.COMMIT + "LegacySkewHandlingPartitionValidator", "checkOverlappingRange", null),
  CHUNK_APPLIED(Owners.COMMIT + "SkewHandlingWithoutMapRangeValidator", "updateCommitMetadata", null),
  MAP_PARTITION_APPLIED(Owners.COMMIT + "MapPartitionCommitHandler", "recordMapPartitionCommitMetadata", null),

  SPARK_EVENT("org/apache/spark/scheduler/LiveListenerBus", "post",
      "(Lorg/apache/spark/scheduler/SparkListenerEvent;)V"),
  FLINK_JOB_STARTED(Owners.FLINK_JOB, "start", null),
  FLINK_JOB_ENDED(Owners.FLINK_JOB, "onTerminalState", "(Lorg/apache/flink/api/common/JobStatus;)V"),
  FLINK_SHUFFLE_ASSIGNED("org/apache/celeborn/plugin/flink/ShuffleResourceTracker", "addPartitionResource",
      "(Lorg/apache/flink/api/common/JobID;IILorg/apache/flink/runtime/io/network/partition/ResultPartitionID;)V");

  private static final class Owners {
    static final String COMMIT_MANAGER = "org/apache/celeborn/client/CommitManager";
    static final String COMMIT = "org/apache/celeborn/client/commit/";
    static final String FLINK_JOB = "org/apache/flink/runtime/executiongraph/DefaultExecutionGraph";
  }

  final String owner;
  private final String method;
  /** Null where the arguments are not used, so that any will do. */
  private final String descriptor;

  HookPoint(String owner, String method, String descriptor) {
    this.owner = owner;
    this.method = method;
    this.descriptor = descriptor;
  }

  static boolean isRequired(String className) {
    return className.equals(Owners.COMMIT_MANAGER);
  }

  boolean matches(String methodName, String methodDescriptor) {
    return method.equals(methodName) && (descriptor == null || descriptor.equals(methodDescriptor));
  }

  boolean wantsAnswer() {
    return this == MAPPER_ENDED || this == READER_ENDED;
  }
}
