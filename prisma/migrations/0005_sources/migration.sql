CREATE TABLE "sources" (
  "id" UUID NOT NULL,
  "cluster" TEXT NOT NULL,
  "name" TEXT NOT NULL,
  "kind" TEXT NOT NULL,
  "version" TEXT,
  "detail" TEXT,
  "problems" JSONB NOT NULL,
  "dropped" DOUBLE PRECISION NOT NULL,
  "interval_seconds" DOUBLE PRECISION NOT NULL,
  "sent_at" TIMESTAMPTZ(3) NOT NULL,
  "first_heard_at" TIMESTAMPTZ(3) NOT NULL,
  "last_heard_at" TIMESTAMPTZ(3) NOT NULL,
  "silent_from" TIMESTAMPTZ(3),
  "flagged" BOOLEAN NOT NULL,
  CONSTRAINT "sources_pkey" PRIMARY KEY ("id")
);
CREATE INDEX "sources_silent_from_idx" ON "sources" ("silent_from");
CREATE INDEX "sources_last_heard_at_idx" ON "sources" ("last_heard_at");
CREATE INDEX "sources_name_idx" ON "sources" USING HASH ("name");

CREATE TABLE "source_rejections" (
  "id" UUID NOT NULL,
  "source" TEXT NOT NULL,
  "cluster" TEXT,
  "pointer" TEXT NOT NULL,
  "detail" TEXT NOT NULL,
  "count" DOUBLE PRECISION NOT NULL,
  "first_at" TIMESTAMPTZ(3) NOT NULL,
  "last_at" TIMESTAMPTZ(3) NOT NULL,
  CONSTRAINT "source_rejections_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "source_watch" (
  "id" INTEGER NOT NULL,
  "listening_since" TIMESTAMPTZ(3) NOT NULL,
  "checked_at" TIMESTAMPTZ(3) NOT NULL,
  CONSTRAINT "source_watch_pkey" PRIMARY KEY ("id")
);
