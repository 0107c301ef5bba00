CREATE TABLE tokens (
  id uuid PRIMARY KEY,
  hash text NOT NULL,
  name text NOT NULL,
  scope text NOT NULL,
  cluster text,
  created_at timestamptz(3) NOT NULL,
  created_by text NOT NULL,
  last_used_at timestamptz(3)
);
CREATE UNIQUE INDEX tokens_hash_key ON tokens (hash);

CREATE TABLE sessions (
  hash text PRIMARY KEY,
  name text NOT NULL,
  scope text NOT NULL,
  token_id uuid REFERENCES tokens ON DELETE CASCADE ON UPDATE CASCADE,
  admin_proof text,
  expires_at timestamptz(3) NOT NULL
);

CREATE TABLE sign_in_codes (
  hash text PRIMARY KEY,
  expires_at timestamptz(3) NOT NULL
);
