format: 1
summary: A folder of HTML, JSON and CSV reports on an Ascend operator.
description: It needs --input and --output, except to list or explain features.
manual: fmt-msop(1)

options:
  - {name: input, letter: i, type: path, placeholder: DIR, help: an OPPROF folder or a collection}
  - {name: output, letter: o, type: path, placeholder: DIR, help: "write into DIR, all files or none"}
  - {name: report-name, type: string, placeholder: NAME, help: the name of the page (report.html)}
  - {name: preset, type: choice, choices: [complete, core, fast], help: which features (complete)}
  - {name: feature, letter: f, type: list, help: "only these features, whatever the preset"}
  - name: unavailable-policy
    type: choice
    choices: [auto, omit, explain]
    help: for a page without data (explain it if it was named)
  - {name: memory-info, type: path, help: the compiler's memory_info.json}
  - {name: kernel, type: string, placeholder: REGEX, help: only the kernels whose name matches}
  - {name: launch, type: list, help: "only these launches of each kernel, from 0"}
  - {name: device, type: list, help: only the launches on these devices}
  - {name: max-trace-events, type: count, help: keep at most N slices of a timeline (all)}
  - {name: max-raw-rows, type: count, help: keep at most N rows of a CSV file (all)}
  - {name: partial, type: flag, help: "keep what is sound of a damaged file, and say so"}
  - {name: payload-only, type: flag, help: write no page}
  - {name: pretty-payload, type: flag, help: indent report_payload.json}
  - {name: compact-payload, type: flag, help: write its rows as arrays (the default)}
  - {name: no-compact-payload, type: flag, help: write its rows as objects}
  - {name: compress-payload, type: choice, choices: ["on", "off"], help: gzip the data in the page (on)}
  - {name: list-features, type: flag, help: list the features}
  - {name: explain, type: string, placeholder: FEATURE, help: "say what it shows and needs, as JSON"}
  - {name: quiet, letter: q, type: flag, help: show no progress}

stages:
  - if: [list-features, explain]
    then:
      - [msop-decode, {forward: [list-features, explain]}]
    else:
      - - msop-decode
        - forward: [preset, feature, unavailable-policy, memory-info, kernel, launch, device,
                    max-trace-events, max-raw-rows, partial, quiet]
        - {if: payload-only, then: [--no-events]}
        - {if: input, then: ["${input}"]}
      - - fmt-msop
        - forward: [output, report-name, unavailable-policy, payload-only, pretty-payload,
                    compact-payload, no-compact-payload, compress-payload]

examples:
  - profpipe msop-report --input OPPROF_dir --output report
  - profpipe msop-report --input collection --output report --feature source
  - profpipe msop-report --explain warp-stall
