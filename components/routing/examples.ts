/** The smallest reports that give a judged query. */
export const EXAMPLE_RECORDS = [
  {
    type: "routing.snapshot",
    table: "trips_REALTIME",
    timeColumn: { name: "ts", dataType: "LONG", format: "1:MILLISECONDS:EPOCH" },
    segments: {
      trips__0__0: {
        "segment.start.time": "1767225600000",
        "segment.end.time": "1767229199999",
        "segment.time.unit": "MILLISECONDS",
      },
    },
  },
  {
    type: "routing.query",
    broker: "broker-1",
    requestId: "1",
    sql: "SELECT COUNT(*) FROM trips WHERE ts >= 1767225600000",
    numSegmentsQueried: 1,
  },
];
