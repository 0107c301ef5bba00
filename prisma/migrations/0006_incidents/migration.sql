CREATE TABLE incidents (
  id uuid PRIMARY KEY,
  area text NOT NULL,
  cluster text NOT NULL,
  key text NOT NULL,
  state text NOT NULL,
  severity text NOT NULL,
  title text NOT NULL,
  advice text NOT NULL,
  href text NOT NULL,
  quiet boolean NOT NULL,
  firing_parts integer NOT NULL,
  magnitude double precision NOT NULL,
  reports double precision NOT NULL,
  episodes integer NOT NULL,
  first_seen_at timestamptz(3) NOT NULL,
  last_seen_at timestamptz(3) NOT NULL,
  opened_at timestamptz(3) NOT NULL,
  state_changed_at timestamptz(3) NOT NULL,
  state_changed_by text,
  muted_until timestamptz(3),
  mute_reason text,
  muted_severity text,
  muted_magnitude double precision,
  held_until timestamptz(3),
  told_severity text,
  routed_severity text
);
CREATE INDEX incidents_state_state_changed_at_idx ON incidents (state, state_changed_at);
CREATE INDEX incidents_held_until_idx ON incidents (held_until);

CREATE TABLE incident_parts (
  incident_id uuid NOT NULL REFERENCES incidents ON DELETE CASCADE ON UPDATE CASCADE,
  id uuid NOT NULL,
  name text NOT NULL,
  state text NOT NULL,
  severity text NOT NULL,
  urgent boolean NOT NULL,
  title text NOT NULL,
  advice text NOT NULL,
  href text NOT NULL,
  magnitude double precision NOT NULL,
  subject_id uuid NOT NULL,
  evidence_at timestamptz(3) NOT NULL,
  page_at timestamptz(3),
  PRIMARY KEY (incident_id, id)
);
CREATE INDEX incident_parts_leaders_idx ON incident_parts (incident_id, state, severity, urgent, page_at);
CREATE INDEX incident_parts_subject_id_idx ON incident_parts (subject_id);

CREATE TABLE incident_entries (
  incident_id uuid NOT NULL REFERENCES incidents ON DELETE CASCADE ON UPDATE CASCADE,
  seq bigserial NOT NULL,
  at timestamptz(3) NOT NULL,
  kind text NOT NULL,
  actor text,
  text text NOT NULL,
  PRIMARY KEY (incident_id, seq)
);

CREATE TABLE channels (
  id uuid PRIMARY KEY,
  kind text NOT NULL,
  name text NOT NULL,
  url text NOT NULL,
  secret text,
  areas text[],
  clusters text[],
  min_severity text NOT NULL,
  watchdog boolean NOT NULL,
  enabled boolean NOT NULL DEFAULT true,
  created_at timestamptz(3) NOT NULL,
  lease_id uuid,
  busy_until timestamptz(3) NOT NULL,
  next_pulse_at timestamptz(3),
  last_delivered_at timestamptz(3),
  failing_since timestamptz(3),
  failures integer NOT NULL DEFAULT 0,
  last_error text
);

CREATE TABLE deliveries (
  id uuid PRIMARY KEY,
  seq bigserial NOT NULL,
  channel_id uuid NOT NULL REFERENCES channels ON DELETE CASCADE ON UPDATE CASCADE,
  type text NOT NULL,
  incident_ids uuid[],
  message jsonb NOT NULL,
  state text NOT NULL,
  attempts integer NOT NULL,
  queued_at timestamptz(3) NOT NULL,
  next_attempt_at timestamptz(3) NOT NULL
);
CREATE INDEX deliveries_channel_id_state_seq_idx ON deliveries (channel_id, state, seq);
CREATE INDEX deliveries_channel_id_queued_at_idx ON deliveries (channel_id, queued_at);
