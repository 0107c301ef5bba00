"""Runs one query, and stops between writing its shuffles and reading them until the file `go` appears."""

import os
import sys
import time

from pyspark.sql import SparkSession

query, rows, marker = sys.argv[1], int(sys.argv[2]), sys.argv[3]
spark = SparkSession.builder.appName(f"live {query}").getOrCreate()
spark.sql(f"SELECT id, concat('{marker}', id) AS payload FROM range(0, {rows}, 1, 8)").createTempView("source")

QUERIES = {
    # Each reducer reads a whole partition.
    "grouping": f"""
        SELECT count(*) AS n, sum(id) AS total, count_if(startswith(payload, '{marker}')) AS intact
        FROM (SELECT /*+ REPARTITION(6, k) */ id % 60 AS k, * FROM source) GROUP BY k""",
    # Nine rows in ten have one key, so Spark splits that partition into ranges of mappers.
    "skewed-join": f"""
        SELECT 1 AS n, id AS total, int(startswith(payload, '{marker}')) AS intact
        FROM (SELECT if(id % 10 = 1, id % 60, 0) AS k, * FROM source)
        JOIN (SELECT id AS k, id AS other FROM range(0, 60, 1, 2)) USING (k)
        WHERE id + other >= 0""",
}
frame = spark.sql(QUERIES[query])

# Asking an adaptive plan for its RDD runs every stage but the last.
frame._jdf.queryExecution().toRdd()
print("WRITTEN", flush=True)
while not os.path.exists("go"):
    time.sleep(0.05)

sums = [sum(column) for column in zip(*frame.collect())]
print("RESULT", ",".join(map(str, sums)), flush=True)
spark.stop()
