-- Spreads the evidence over Citus workers. Run it on the coordinator, once shufflewatch has made its tables.
-- The other tables, with a row for each subject or incident, stay on the coordinator. Running it again does no harm.
SELECT name, create_distributed_table(name, 'subject_id')
FROM unnest(ARRAY[
  'shuffle_records', 'shuffle_blocks', 'shuffle_partitions',
  'routing_queries', 'routing_versions', 'checkpoint_texts'
]::regclass[]) AS name
WHERE name NOT IN (SELECT logicalrelid FROM pg_dist_partition);

-- Rows that were already there have been copied to the workers. This frees their space on the coordinator.
SELECT truncate_local_data_after_distributing_table(logicalrelid)
FROM pg_dist_partition JOIN pg_class ON oid = logicalrelid
WHERE relnamespace = current_schema()::regnamespace AND relname ~ '^(shuffle|routing|checkpoint)_' AND partmethod = 'h';
