CREATE TABLE chart_totals (
  subject_id uuid NOT NULL,
  grain_ms integer NOT NULL,
  bucket_ms bigint NOT NULL,
  series_id uuid NOT NULL,
  metric text NOT NULL,
  cluster text NOT NULL,
  series text NOT NULL,
  value double precision NOT NULL,
  updated_at timestamptz(3) NOT NULL,
  PRIMARY KEY (subject_id, grain_ms, bucket_ms, series_id)
) WITH (fillfactor = 80);

CREATE TABLE cluster_reports (
  cluster text NOT NULL,
  area text NOT NULL,
  last_report_at timestamptz(3) NOT NULL,
  PRIMARY KEY (cluster, area)
);
