format: 1
summary: Explain the gap between two runs, on any GPUs, or two msOpProf results.
manual: trace-diff(1)

operands:
  - use: diff

options:
  - {name: by, type: list, help: "group by these tags or fields (op,shape)"}
  - {name: layers, type: flag, help: show the layers of the model}
  - {name: stack-traces, type: flag, help: show the Python stacks}
  - {name: all, type: flag, help: "list every row, kernel and stack"}
  - name: fail-over
    type: string
    placeholder: PERCENT
    help: exit 1 if the time per step grew by more
  - name: metric
    type: choice
    choices: [kernel, wall]
    help: the time that --fail-over judges (kernel)
  - {name: floor, type: duration, help: the growth that --fail-over always allows (0)}
  - use: diff
  - use: report

stages:
  - - trace-diff
    - --call-paths
    - forward: [by, layers, stack-traces, all, fail-over, metric, floor]
    # The established JSON has the stacks, asked for or not.
    - {if: format=json, unless: [stack-traces, table, by], then: [--stack-traces]}
    - {if: format=html, then: [--layers, --stack-traces]}
    - use: diff

  # CSV and JSON have their established shapes, unless another table is asked for.
  - if: [format=csv, format=json]
    unless: [table, by]
    run: [fmt-compare, {forward: [format, layers, output]}]
  - if: [format=text, format=markdown, format=ndjson, table, by]
    unless: format=html
    run:
      - fmt-table
      - {if: all, unless: top, then: [--top, "0"]}
      - {if: format=csv, unless: table, then: [--table, groups]}
      - use: report
  - use: report

examples:
  - profpipe compare h100.json.gz mi300.json.gz --layers
  - profpipe compare old.json.gz new.json.gz --phase decode --format csv
  - profpipe compare main.sqlite branch.sqlite --fail-over 5% -o why.md
  - profpipe compare OPPROF_before OPPROF_after -o operator.html
