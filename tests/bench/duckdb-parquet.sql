-- Not timed: only the columns that duckdb-nsight.sql needs, with names looked up and cleaned.
COPY (
    SELECT thread, start, stop,
        regexp_replace(name, ', (seq|op_id|sizes|input_op_ids) = .*', '') AS name
    FROM read_csv('ranges.csv', auto_detect = false, header = false,
        columns = {thread: BIGINT, start: BIGINT, stop: BIGINT, name: VARCHAR})
) TO 'ranges.parquet';
COPY (
    FROM read_csv('launches.csv', auto_detect = false, header = false,
        columns = {process: BIGINT, correlation: BIGINT, thread: BIGINT, start: BIGINT})
) TO 'launches.parquet';
COPY (
    FROM read_csv('kernels.csv', auto_detect = false, header = false,
        columns = {process: BIGINT, correlation: BIGINT, ns: BIGINT})
) TO 'kernels.parquet';
