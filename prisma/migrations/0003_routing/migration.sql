CREATE TABLE routing_tables (
  subject_id uuid PRIMARY KEY,
  cluster text NOT NULL,
  name text NOT NULL,
  members uuid[] DEFAULT ARRAY[]::uuid[],
  thresholds jsonb,
  last_report_ms bigint NOT NULL,
  received_at timestamptz(3) NOT NULL,
  recheck_from_ms bigint,
  recheck_all_from_ms bigint,
  recheck_until_ms bigint
);
CREATE INDEX routing_tables_cluster_idx ON routing_tables (cluster);

CREATE TABLE routing_snapshots (
  subject_id uuid NOT NULL,
  kind text NOT NULL,
  time_ms bigint NOT NULL,
  revision integer NOT NULL,
  version_id uuid,
  root_id uuid,
  time_boundary text,
  definition json,
  received_at timestamptz(3) NOT NULL,
  PRIMARY KEY (subject_id, kind, time_ms, revision)
);

CREATE TABLE routing_versions (
  subject_id uuid NOT NULL,
  id uuid NOT NULL,
  parent_id uuid,
  root_id uuid NOT NULL,
  body bytea NOT NULL,
  PRIMARY KEY (subject_id, id)
);

CREATE TABLE routing_queries (
  subject_id uuid NOT NULL,
  request_id text NOT NULL,
  time_ms bigint NOT NULL,
  report json NOT NULL,
  received_at timestamptz(3) NOT NULL,
  table_id uuid NOT NULL,
  verdict text NOT NULL,
  is_close boolean NOT NULL,
  outcome json NOT NULL,
  PRIMARY KEY (subject_id, request_id)
);
CREATE INDEX routing_queries_table_id_verdict_time_ms_idx ON routing_queries (table_id, verdict, time_ms);

CREATE TABLE routing_probes (
  subject_id uuid NOT NULL,
  broker text NOT NULL,
  route text NOT NULL,
  time_ms bigint NOT NULL,
  report bytea NOT NULL,
  received_at timestamptz(3) NOT NULL,
  stuck_count integer,
  PRIMARY KEY (subject_id, broker, route, time_ms)
);

CREATE TABLE routing_routes (
  subject_id uuid NOT NULL,
  broker text NOT NULL,
  route text NOT NULL,
  status text NOT NULL,
  streaks json NOT NULL,
  last_report_ms bigint NOT NULL,
  last_reading_ms bigint NOT NULL,
  started_ms bigint,
  broker_url text,
  received_at timestamptz(3) NOT NULL,
  PRIMARY KEY (subject_id, broker, route)
);

CREATE TABLE routing_shapes (
  subject_id uuid NOT NULL,
  hour_ms bigint NOT NULL,
  shape_id text NOT NULL,
  shape text NOT NULL,
  codes text[] DEFAULT ARRAY[]::text[],
  queries bigint NOT NULL,
  observed bigint NOT NULL,
  judged_observed bigint NOT NULL,
  expected bigint NOT NULL,
  wasted bigint NOT NULL,
  received_at timestamptz(3) NOT NULL,
  PRIMARY KEY (subject_id, hour_ms, shape_id)
);
