# One run in each of the other formats, to GPU time for each range.
# shellcheck shell=bash disable=SC2154 # The settings are run.sh's.

# It is a tenth of the usual size, since the traces among them are large.
bench_formats() {
    local run=(--scenario transformer --layers 12 --steps $((scale * (kernels / 2500 + 1)))) format pipeline

    prof-synth "${run[@]}" --truth truth -o run.sqlite
    echo "formats: $(describe_truth), synthetic"
    baseline 'the same run from Nsight Systems' "$nsight_gpu | fmt-table"
    for format in rocprof-csv rpd npu xla-gpu xla-tpu; do
        prof-synth "${run[@]}" --format "$format" --truth truth -o "$format"
        pipeline="prof-decode $format | kern-attr --no-events"
        verify_truth "$pipeline" kernel_totals
        measure "$pipeline | fmt-table"
    done
    echo "  checked against the generator: the kernels' number and time"
}
