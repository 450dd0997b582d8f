-- GPU time for each operator, from the file of events that EVENTS names. It trusts the "External
-- id" of a launch, which is the cheapest way, and does not work out what was open at the time.
WITH events AS MATERIALIZED (
    SELECT cat, name, dur, args."External id" AS operator, args.correlation
    FROM read_json(getenv('EVENTS'), format = 'newline_delimited', columns = {
        cat: VARCHAR, name: VARCHAR, dur: DOUBLE,
        args: 'STRUCT("External id" BIGINT, correlation BIGINT)'})
    WHERE cat IN ('cpu_op', 'cuda_runtime', 'cuda_driver', 'kernel')
)
SELECT op.name, count(*) AS kernels, sum(round(kernel.dur * 1000)::BIGINT)::BIGINT AS kernel_ns
FROM events kernel
JOIN events launch ON launch.correlation = kernel.correlation
JOIN events op ON op.operator = launch.operator
WHERE kernel.cat = 'kernel' AND launch.cat LIKE 'cuda%' AND op.cat = 'cpu_op'
GROUP BY ALL;
