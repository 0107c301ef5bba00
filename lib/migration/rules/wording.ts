import type { DriftCode } from "./drift";
import type { Problem } from "./facts";
import type { Gap, Warning } from "./judge";
import type { Blocker } from "./readiness";
import type { FindingCode } from "./verification";

export type Code = Problem | Blocker | Warning | Gap | FindingCode | DriftCode;

const UNDO_UPGRADE =
  "Stop the query. If no later batch has run, back up the checkpoint, delete the upgrade batch from offsets/ and commits/, and upgrade again";

export const ADVICE: Record<Code, { title: string; remedy: string }> = {
  OFFSET_FILE_DAMAGED: {
    title: "The newest offset file is damaged",
    remedy:
      "Spark will not start from it. Back up the checkpoint. If that batch has no commit, delete the file and restart; otherwise restore it.",
  },
  COMMIT_FILE_DAMAGED: {
    title: "The newest commit file is damaged",
    remedy:
      "Spark will not start from it. Back up the checkpoint and delete the file. The batch runs again, so check the sink for duplicates.",
  },
  UNKNOWN_OFFSET_VERSION: {
    title: "The newest offset file is of an unknown version",
    remedy: "Find out which engine wrote it, and restart the query only on that engine.",
  },
  VERSION_REGRESSED: {
    title: "A V1 batch follows a V2 batch",
    remedy: "Spark never does this by itself. Stop the query, and look for a second driver or a restored file.",
  },
  LINE_COUNT_CHANGED: {
    title: "The newest two batches differ in their number of sources",
    remedy:
      "The newest offset file was probably cut short. If it has no commit, back it up and delete it; otherwise restore it.",
  },
  COMMIT_AHEAD: {
    title: "A commit has no offset file",
    remedy:
      "Make sure that only one driver uses this checkpoint. Then restore the offset file, or delete the commits beyond it.",
  },
  QUERY_ID_MISSING: {
    title: "The query id is missing",
    remedy: 'Restore the metadata file. It holds {"id":"…"}, with the id from the query\'s progress events.',
  },
  PREVIOUS_BATCH_MISSING: {
    title: "The offset file before the newest is missing or damaged",
    remedy:
      "Spark reads both on restart. Under async progress tracking the gap is normal: run two batches with asyncProgressTrackingCheckpointIntervalMs=0 before turning it off. Otherwise restore the file.",
  },

  ENGINE_CANNOT_UPGRADE: {
    title: "The engine cannot upgrade a checkpoint",
    remedy:
      "No Spark release converts a V1 log. Stay on V1, which every release reads; or start a new V2 checkpoint on Spark 4.2 or later, which loses state and the query id; or run a build that carries SPARK-55795.",
  },
  V2_NOT_REQUESTED: { title: "V2 is not requested", remedy: "Set spark.sql.streaming.offsetLog.formatVersion=2." },
  UPGRADE_FLAG_OFF: {
    title: "The upgrade flag is off",
    remedy:
      "Set spark.sql.streaming.offsetLog.v1ToV2.autoUpgrade.enabled=true. Only a build that carries SPARK-55795 acts on it.",
  },
  NAMING_FLAG_OFF: {
    title: "Sources are named, but the naming flag is off",
    remedy: "Set spark.sql.streaming.queryEvolution.enableSourceEvolution=true, or remove the names.",
  },
  UNNAMED_SOURCE: {
    title: "A source has no name",
    remedy: "Give every source a .name(…), or name none and turn the naming flag off.",
  },
  INVALID_NAME: { title: "A name is not valid", remedy: "Use only the letters A to Z, digits and underscores." },
  DUPLICATE_NAME: {
    title: "Two sources share a name",
    remedy:
      "Give each its own. A reader used twice in the query has two lines and one name, so it cannot be upgraded by name.",
  },
  SOURCE_COUNT_MISMATCH: {
    title: "The plan and the checkpoint differ in their number of sources",
    remedy: "Upgrade with the sources that the checkpoint has. Add or remove sources once a later batch has committed.",
  },
  SOURCE_ORDER_CHANGED: {
    title: "The sources are in another order than in the checkpoint",
    remedy:
      "Names are matched by position, and Spark would not notice. Put the sources back in the checkpoint's order for the upgrade.",
  },
  UNCOMMITTED_BATCH: {
    title: "The query stopped with a batch open",
    remedy: "Run it once more with its old settings and Trigger.AvailableNow, which ends on a commit.",
  },
  UNSUPPORTED_MODE: {
    title: "The upgrade does not cover this mode",
    remedy: "Run the query as a plain micro-batch query for the upgrade.",
  },

  STATE_AT_RISK: {
    title: "The query keeps state",
    remedy:
      "The upgrade batch writes no state files, and a stateful query may then fail to start. Try it on a copy of the checkpoint, and keep a backup until a later batch commits.",
  },
  NAMING_FLAG_NOT_RECORDED: {
    title: "The keys are names, but the log does not record the naming flag",
    remedy:
      "On restart Spark would look offsets up by position, find none, and start every source afresh. Try a restart on a copy of the checkpoint first.",
  },

  NEVER_SCANNED: {
    title: "A plan is declared, but the checkpoint was never scanned",
    remedy:
      "Check that the plan spells the location as the collector does, or run shufflewatch collect checkpoints on it.",
  },
  NEWEST_FILE_UNREAD: {
    title: "The newest offset file was listed but not read",
    remedy: "Send the text of the newest two offset files and the newest commit with each scan.",
  },
  ENGINE_UNDECLARED: {
    title: "No engine is declared",
    remedy: "Declare it in the plan, or once for the whole cluster.",
  },
  NAMES_UNDECLARED: {
    title: "A swap cannot be ruled out without the source names",
    remedy: "Declare the names in the order of the V1 lines.",
  },
  SOURCE_LOGS_UNSEEN: {
    title: "The file sources' logs were not checked",
    remedy: "List the directories under sources/ in a scan while the upgrade batch is still there.",
  },

  OFFSETS_SWAPPED: {
    title: "The upgrade swapped offsets",
    remedy: `${UNDO_UPGRADE} with the sources in their V1 order. Otherwise each has skipped or repeated data: check the sink.`,
  },
  OFFSET_LOST: {
    title: "The upgrade lost an offset",
    remedy: `${UNDO_UPGRADE}. Otherwise the source started afresh: check the sink for gaps and duplicates.`,
  },
  OFFSET_REWOUND: {
    title: "The upgrade moved an offset back",
    remedy: `${UNDO_UPGRADE}. Otherwise data was read twice: check the sink for duplicates.`,
  },
  OFFSET_ADVANCED: {
    title: "The upgrade skipped ahead",
    remedy: `${UNDO_UPGRADE}. Otherwise backfill the data between the two offsets.`,
  },
  OFFSET_CHANGED: {
    title: "The upgrade changed an offset",
    remedy: `${UNDO_UPGRADE}. Otherwise compare the two offsets to see what was skipped or repeated.`,
  },
  SOURCE_LOG_NOT_MIGRATED: {
    title: "The upgrade left a source's log behind",
    remedy:
      "Stop the query, and copy the entries of sources/<line> to sources/<name>. Without them the source reads its files again.",
  },
  WATERMARK_REGRESSED: {
    title: "The upgrade moved the watermark back",
    remedy: `${UNDO_UPGRADE}. Otherwise late rows may have reopened finished windows: check the sink.`,
  },
  LAST_V1_UNCOMMITTED: {
    title: "The upgrade followed a batch that never committed",
    remedy: `${UNDO_UPGRADE} once the last V1 batch has committed. Otherwise backfill that batch.`,
  },

  OFFSET_WENT_BACK: {
    title: "An offset went back",
    remedy:
      "Look for a topic that was reset or recreated, a lost source log, or a checkpoint restored from a backup. Then check the sink for gaps and duplicates.",
  },
  TABLE_REPLACED: {
    title: "A Delta source now points at another table",
    remedy:
      "The table was dropped and created again, or two sources changed places. Check which rows the query has missed.",
  },
  SOURCE_VANISHED: {
    title: "A source lost its offset",
    remedy:
      "If it was removed on purpose, nothing is wrong. Otherwise stop the query: the source will start afresh when it returns.",
  },
  SOURCE_RENAMED: {
    title: "A source seems to have been renamed",
    remedy:
      "Spark drops the old name's offset and starts the new name afresh. Unless one source really replaced another, stop the query and check the sink.",
  },
  OFFSETS_VANISHED: {
    title: "All offset files are gone",
    remedy: "Unless the query was retired, restore the checkpoint before it restarts, or it will start afresh.",
  },
  QUERY_ID_CHANGED: {
    title: "The query id changed",
    remedy:
      "The checkpoint or its metadata file was replaced. Sinks that skip repeated batches by query id no longer recognise the old ones.",
  },
};
