CREATE TABLE shuffle_applications (
  subject_id uuid NOT NULL,
  job_id text NOT NULL,
  cluster text NOT NULL,
  app_id text NOT NULL,
  app_name text,
  check_enabled boolean,
  facts text NOT NULL DEFAULT '{}',
  facts_at timestamptz(3),
  outcome text NOT NULL DEFAULT 'none',
  has_open_faults boolean NOT NULL DEFAULT false,
  signalled text NOT NULL DEFAULT '{}',
  first_seen_at timestamptz(3) NOT NULL,
  active_at timestamptz(3) NOT NULL,
  arrived_at timestamptz(3) NOT NULL,
  PRIMARY KEY (subject_id, job_id)
);
CREATE INDEX shuffle_applications_active_at_subject_id_idx ON shuffle_applications (active_at, subject_id);
CREATE INDEX shuffle_applications_outcome_active_at_idx ON shuffle_applications (outcome, active_at);
CREATE INDEX shuffle_applications_arrived_at_idx ON shuffle_applications (arrived_at);

-- Every request rewrites its shuffle's row, so leave room for new versions on the same page.
CREATE TABLE shuffles (
  subject_id uuid PRIMARY KEY,
  application_id uuid NOT NULL,
  cluster text NOT NULL,
  app_id text NOT NULL,
  shuffle_id integer NOT NULL,
  job_id text NOT NULL DEFAULT '',
  app_shuffle_id integer,
  status text NOT NULL DEFAULT 'unverified',
  state text NOT NULL DEFAULT '',
  bytes_written numeric(40, 0) NOT NULL DEFAULT 0,
  bytes_verified numeric(40, 0) NOT NULL DEFAULT 0,
  evidence text NOT NULL DEFAULT 'whole',
  incomplete_since timestamptz(3),
  is_stalled boolean NOT NULL DEFAULT false,
  first_seen_at timestamptz(3) NOT NULL,
  active_at timestamptz(3) NOT NULL,
  arrived_at timestamptz(3) NOT NULL
) WITH (fillfactor = 70);
CREATE INDEX shuffles_application_id_app_shuffle_id_idx ON shuffles (application_id, app_shuffle_id);
CREATE INDEX shuffles_active_at_shuffle_id_subject_id_idx ON shuffles (active_at, shuffle_id, subject_id);
CREATE INDEX shuffles_status_active_at_idx ON shuffles (status, active_at);
CREATE INDEX shuffles_evidence_arrived_at_idx ON shuffles (evidence, arrived_at);

CREATE TABLE shuffle_records (
  subject_id uuid NOT NULL,
  time_ms bigint NOT NULL,
  bytes bigint,
  crc32 integer,
  position integer NOT NULL,
  slot integer NOT NULL,
  start_index integer NOT NULL,
  end_index integer NOT NULL,
  kept integer,
  kind smallint NOT NULL,
  stride smallint,
  result text,
  compared text,
  body text NOT NULL,
  cells bytea,
  PRIMARY KEY (subject_id, position)
);
CREATE INDEX shuffle_records_subject_id_kind_slot_start_index_idx ON shuffle_records (subject_id, kind, slot, start_index);
-- Uncompressed, so that substring() reads one partition's cell without fetching the rest.
ALTER TABLE shuffle_records ALTER COLUMN cells SET STORAGE EXTERNAL;

-- Two blocks to a page leave room for the next version of both, which then needs no vacuum.
CREATE TABLE shuffle_blocks (
  subject_id uuid NOT NULL,
  life integer NOT NULL,
  block integer NOT NULL,
  data bytea NOT NULL,
  PRIMARY KEY (subject_id, life, block)
) WITH (fillfactor = 48);

CREATE TABLE shuffle_partitions (
  subject_id uuid NOT NULL,
  life integer NOT NULL,
  partition_id integer NOT NULL,
  detail text NOT NULL,
  PRIMARY KEY (subject_id, life, partition_id)
) WITH (fillfactor = 48);

CREATE TABLE shuffle_faults (
  subject_id uuid NOT NULL,
  key text NOT NULL,
  partition_id integer,
  start_index integer NOT NULL,
  end_index integer NOT NULL,
  map_id integer,
  position integer,
  kind text NOT NULL,
  rank smallint NOT NULL,
  seen_at timestamptz(3) NOT NULL,
  tasks text[],
  hosts text[],
  workers text[],
  body text NOT NULL,
  repaired_by integer,
  PRIMARY KEY (subject_id, key)
);
CREATE INDEX shuffle_faults_subject_id_partition_id_idx ON shuffle_faults (subject_id, partition_id);
CREATE INDEX shuffle_faults_seen_at_idx ON shuffle_faults (seen_at);
