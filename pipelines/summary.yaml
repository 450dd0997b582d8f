format: 1
summary: What limits a run, and what to fix first. Start here with any profile.
description: >-
  The verdict comes first. The tables behind it follow: the critical path, what a change would gain,
  busy time, steps, classes, kernels, layers, modules and ranges. For msOpProf's output it is that
  operator's summary. Several profiles, or a folder of them, are merged as the ranks of a job.

operands:
  - name: profile
    repeated: true
    search: true
    help: a trace, an Nsight Systems report or export, msOpProf's output, or a folder of ranks

options:
  - use: selection
  - use: capture
  - use: costs
  - use: annotate
  - use: report

stages:
  - if: profile=job
    then:
      - each: profile
        run: [profpipe, summary, {use: job}, {use: selection}]
      - [table-merge]
    else:
      - [prof-decode, --shapes, --no-payloads, "${profile}"]
      # Of msOpProf's output, only the ranges of its timelines are left to analyse.
      - if: profile=msop-folder
        unless: [step, step-rules, capture, from, to, window, phase, device]
        then:
          - [kern-class]
          - [cp-sweep]
          - [kern-attr, --ops, --no-frames, --modules]
          - [kern-stats, --layers, --no-events]
        else:
          - [kern-steps]
          - [kern-class]
          - use: capture
          # Stages that need all events come before a selection, and two select for themselves.
          - if: &selects [from, to, window, phase=prefill, phase=decode, phase=mixed, device]
            then: [[kern-layers]]
            else: [[cp-sweep]]
          - [kern-attr, --ops, --no-frames, {unless: *selects, then: [--modules]}]
          - [kern-cost, --brief, {use: costs}]
          - [mem-peak, --if-recorded, {use: selection}]
          - [cp-replay, --walk, {use: selection}]
          - use: selection
          - {if: *selects, run: [kern-cost, --brief, {use: costs}]}
          - [rank-skew, --each]
          - [gpu-idle]
          - if: *selects
            then:
              - [kern-stats, --layers]
              - [cp-sweep]
              - [kern-attr, --modules, --no-events]
            else:
              - [kern-layers, --only-work]
              - [kern-stats, --layers, --no-events]
      - [prof-verdict, --brief]
  - use: formatter

extras:
  - use: forwarding
  - use: capture

examples:
  - profpipe summary trace.json.gz
  - profpipe summary traces/
  - profpipe summary run.nsys-rep --step '^Step$'
  - profpipe summary trace.json.gz --from 10ms --device 0
  - profpipe summary rank0.json.gz -o rank0.ndjson
