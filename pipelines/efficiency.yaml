format: 1
summary: How far each operator is from the hardware's limit, ranked by what could be gained.
manual: kern-cost(1)

operands:
  - name: profile
    repeated: true
    search: true
    help: a PyTorch trace recorded with record_shapes=True, a stream, or a folder of ranks

options:
  - use: costs
  - use: selection
  - use: capture
  - use: annotate
  - use: report

stages:
  - if: profile=job
    then:
      - each: profile
        run: [profpipe, efficiency, {use: job}, {use: selection}]
      - [table-merge]
    else:
      - [prof-decode, --shapes, --no-payloads, "${profile}"]
      - [kern-steps]
      - [kern-class]
      - use: capture
      - [kern-attr, --ops, --no-frames]
      - [kern-cost, --verdict, {use: costs}]
      # The replay needs all events, so it selects for itself.
      - [cp-replay, {use: selection}]
      - use: selection
      - if: [from, to, window, phase=prefill, phase=decode, phase=mixed, device]
        run: [kern-cost, --verdict, {use: costs}]
      - [prof-verdict, --brief]
  - use: formatter

extras:
  - use: forwarding
  - use: capture

examples:
  - profpipe efficiency trace.json.gz
  - profpipe efficiency trace.json.gz --peak h100-sxm --table cost_families
  - profpipe efficiency trace.json.gz -o roofline.html
