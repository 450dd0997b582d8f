# rocprofv3's database of the run that the workload nsight has, to GPU time for each range.
# shellcheck shell=bash disable=SC2154 # The settings are run.sh's.

bench_rocprof() {
    local steps=$((scale * ((kernels + 79) / 80)))
    local gpu='rocprof-decode run.db | kern-attr --no-events'

    prof-synth --scenario training --steps "$steps" --format rocpd --truth truth -o run.db
    prof-synth --scenario training --steps "$steps" -o run.sqlite
    echo "rocprof: $(describe_truth), $(megabytes run.db), synthetic"
    verify_truth "$gpu" gpu_times
    echo "  checked against the generator: every row of ranges"
    baseline 'the same run from Nsight Systems' "$nsight_gpu | fmt-table"
    # ROCm's fills are kernels, which makes 5% more of them. Each may take as long as Nsight's.
    measure "$gpu | fmt-table" 1.05
    measure 'profpipe summary run.db'
}
