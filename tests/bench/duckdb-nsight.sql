-- GPU time for each innermost range. A running sum gives the depth of each range and launch, and a
-- launch belongs to the last range that began at its depth. That holds where ranges nest properly.
WITH edges AS (
    SELECT thread, stop * 4 AS position, -1 AS step, NULL AS name, NULL AS ns, 0 AS length
    FROM 'ranges.parquet'
    UNION ALL
    SELECT thread, start * 4 + 1, 1, name, NULL, stop - start FROM 'ranges.parquet'
    UNION ALL
    SELECT thread, start * 4 + 2, 0, NULL, ns, 0
    FROM 'kernels.parquet' JOIN 'launches.parquet' USING (process, correlation)
), depths AS MATERIALIZED (
    SELECT thread, position, step, name, ns,
        sum(step) OVER (PARTITION BY thread ORDER BY position, length DESC
            ROWS UNBOUNDED PRECEDING)::INTEGER AS depth
    FROM edges
    QUALIFY step >= 0
)
SELECT range.name, count(*) AS kernels, sum(launch.ns)::BIGINT AS kernel_ns
FROM (FROM depths WHERE step = 0) launch
ASOF JOIN (FROM depths WHERE step = 1) range USING (thread, depth, position)
GROUP BY ALL;
