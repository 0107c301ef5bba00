"""A stateful query over a file source and a rate source, with a short retention. Usage: FOLDER SECONDS [--finish]"""

import json
import sys
import time
from pathlib import Path

from pyspark.sql import SparkSession, functions

folder, seconds = Path(sys.argv[1]), int(sys.argv[2])
inbox = folder / "in" / "readings"
inbox.mkdir(parents=True, exist_ok=True)

spark = (
    SparkSession.builder.master("local[1]")
    .config("spark.ui.enabled", "false")
    .config("spark.driver.host", "127.0.0.1")
    .config("spark.sql.shuffle.partitions", "1")
    .config("spark.sql.streaming.minBatchesToRetain", "3")
    .getOrCreate()
)
readings = spark.readStream.schema("value long").json(str(inbox))
ticks = spark.readStream.format("rate-micro-batch").option("rowsPerBatch", 5).load().select("value")
counts = readings.union(ticks).groupBy(functions.col("value") % 3).count()
writer = counts.writeStream.format("noop").outputMode("update").option("checkpointLocation", str(folder / "checkpoints" / "counts"))

if "--finish" in sys.argv:
    query = writer.trigger(availableNow=True).start()
    query.awaitTermination()
else:
    query = writer.start()
    deadline = time.time() + seconds
    while query.isActive and (time.time() < deadline or (query.lastProgress or {"batchId": 0})["batchId"] < 15):
        draft = folder / "draft.json"
        draft.write_text(json.dumps({"value": 1}))
        draft.rename(inbox / f"{time.time_ns()}.json")
        time.sleep(0.5)
    if query.exception():
        raise query.exception()
    query.stop()
print("query id:", query.id)
