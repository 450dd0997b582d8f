format: 1
summary: Everything about a profile of any kind or a job, as a page with a timeline.

operands:
  - name: profile
    repeated: true
    search: true
    help: a trace, an Nsight Systems report or export, msOpProf's output, or a folder of ranks

options:
  - {name: python, type: flag, help: show Python frames too}
  - {name: api, type: flag, help: show calls to the GPU's runtime too}
  - use: capture
  - use: costs
  - use: annotate
  - use: report
  - name: format
    type: choice
    choices: [text, markdown, csv, json, html, ndjson]
    default: html
    ending-of: output
    endings: {.txt: text, .md: markdown, .csv: csv, .json: json, .html: html, .ndjson: ndjson}
    help: how to write the report

stages:
  - if: profile=job
    then:
      - each: profile
        run: [profpipe, summary, {use: job}]
      - [table-merge]
      - if: format=html
        run:
          - fmt-html
          - --timelines=16
          - forward: output
          - "-"
          # A summary has no events, so the profiles are read again for the timeline.
          - input: profile
            through:
              - each: input
                run:
                  - profpipe
                  - annotate
                  - --shapes
                  - --grid
                  - --no-frames
                  - forward: [step, step-rules, rules, partial, capture, python, api]
              - [cp-walk, --pieces=500]
              - [rank-skew, --align]
    else:
      - [prof-decode, --shapes, --grid, {forward: api}, "${profile}"]
      # Of msOpProf's output, only the ranges of its timelines are left to analyse.
      - if: &operator profile=msop-folder
        unless: [step, step-rules, capture]
        then: [[kern-class]]
        else: [{use: tags}, {use: capture}]

      # The flame graph is drawn from the table of paths.
      - if: format=html
        then:
          - [cp-sweep, {use: paths}]
          - [kern-attr, {use: paths}]
      - [cp-sweep]
      - [kern-attr, {unless: [format=csv, format=json, format=ndjson], then: [--ops, --no-frames]}]

      - {unless: [format=csv, *operator], run: [mem-peak, --if-recorded]}

      # A person gets the verdict of the recipe summary too.
      - unless: [format=csv, format=json, format=ndjson]
        then:
          - if: *operator
            unless: [step, step-rules, capture]
            then: []
            else:
              - [kern-cost, {use: costs}]
              - [cp-replay]
              - [cp-walk, {if: format=html, then: [--pieces=2000], else: [--no-tags]}]
              - [rank-skew, --each]
              - [gpu-idle]
          - [kern-stats]
          - [prof-verdict]
      - if: format=html
        run: [fmt-html, {forward: output}]
  - unless: format=html
    then:
      - use: formatter

extras:
  - use: forwarding
  - {to: [prof-decode], words: [{forward: python}]}
  - use: capture

examples:
  - profpipe report trace.json.gz -o trace.html
  - profpipe report traces/ -o job.html
  - profpipe report OPPROF_dir -o op.html
