format: 1
summary: What limits a run, and what to fix first. Start here with any profile.
description: >-
  The verdict comes first. The tables behind it follow: busy and idle time, steps, the causes of idle
  time, classes, kernels and ranges. For msOpProf's output it is that operator's summary.

operands:
  - {name: profile, help: "a trace, an Nsight Systems report or export, or msOpProf's output"}

options:
  - use: annotate
  - use: report

stages:
  - [prof-decode, {forward: [partial, memory, threads, quiet]}, "${profile}"]
  - [kern-steps, {forward: [step, memory]}, {if: step-rules, then: [--rules, "${step-rules}"]}]
  - [kern-class, {forward: rules}]
  - [gpu-idle, {forward: memory}]
  - [kern-stats, {forward: memory}]
  - [cp-sweep]
  - [kern-attr, --no-events]
  - [prof-verdict, --brief, {forward: memory}]
  - {unless: format=html, run: [fmt-table, {use: report}]}
  - use: report

examples:
  - profpipe summary trace.json.gz
  - profpipe summary run.nsys-rep --step '^Step$'
  - profpipe summary rank0.json.gz -o rank0.ndjson
