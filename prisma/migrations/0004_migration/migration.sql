CREATE TABLE checkpoints (
  subject_id uuid PRIMARY KEY,
  cluster text NOT NULL,
  location text NOT NULL,
  track text,
  query_name text,
  query_id text,
  status text,
  obstacles text[] DEFAULT ARRAY[]::text[],
  alarm text,
  scan_count integer NOT NULL DEFAULT 0,
  plan_count integer NOT NULL DEFAULT 0,
  change_count integer NOT NULL DEFAULT 0,
  scanned_at timestamptz(3),
  changed_at timestamptz(3),
  pruned_to timestamptz(3),
  received_at timestamptz(3) NOT NULL
) WITH (fillfactor = 70);
CREATE INDEX checkpoints_cluster_idx ON checkpoints (cluster);
CREATE INDEX checkpoints_query_id_idx ON checkpoints (query_id);

CREATE TABLE checkpoint_scans (
  subject_id uuid NOT NULL,
  time timestamptz(3) NOT NULL,
  manifest_id uuid NOT NULL,
  position integer NOT NULL,
  snapshot text,
  received_at timestamptz(3) NOT NULL,
  PRIMARY KEY (subject_id, time, manifest_id)
);

CREATE TABLE checkpoint_texts (
  subject_id uuid NOT NULL,
  text_id uuid NOT NULL,
  gzipped bytea NOT NULL,
  needed_until timestamptz(3) NOT NULL,
  PRIMARY KEY (subject_id, text_id)
);
CREATE INDEX checkpoint_texts_subject_id_needed_until_idx ON checkpoint_texts (subject_id, needed_until);

CREATE TABLE checkpoint_plans (
  subject_id uuid NOT NULL,
  plan_id uuid NOT NULL,
  time timestamptz(3) NOT NULL,
  position integer NOT NULL,
  plan text NOT NULL,
  PRIMARY KEY (subject_id, plan_id)
);

CREATE TABLE checkpoint_changes (
  subject_id uuid NOT NULL,
  position integer NOT NULL,
  cluster text NOT NULL,
  time timestamptz(3) NOT NULL,
  status text NOT NULL,
  previous_status text,
  text text NOT NULL,
  received_at timestamptz(3) NOT NULL,
  PRIMARY KEY (subject_id, position)
);
CREATE INDEX checkpoint_changes_time_idx ON checkpoint_changes (time);

CREATE TABLE cluster_engines (
  cluster text PRIMARY KEY,
  engine text,
  time timestamptz(3)
);
