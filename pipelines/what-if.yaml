format: 1
summary: What a change would gain. With none given, the single changes that are worth most.
manual: cp-replay(1)

operands:
  - {name: profile, help: "a trace, an Nsight Systems report or export, or a stream"}

options:
  - name: gpu
    type: list
    placeholder: FIELD=VALUE:FACTOR
    help: multiply the time of that GPU work, or of 'all'
  - name: host
    type: list
    placeholder: RANGE:FACTOR
    help: multiply the host's own time in that range
  - use: selection
  - use: capture
  - use: annotate
  - use: report

stages:
  - [prof-decode, --no-payloads, "${profile}"]
  - use: tags
  - use: capture
  - {if: gpu, run: [kern-attr, --ops]}
  - [cp-replay, --alone, --no-events, {forward: [gpu, host]}, {use: selection}]
  - use: formatter

extras:
  - use: forwarding
  - use: capture

examples:
  - profpipe what-if trace.json.gz
  - profpipe what-if trace.json.gz --gpu class=gemm:0.5 --host aten::mm:0
