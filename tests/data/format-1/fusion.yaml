format: 1
summary: Which kernels one run fuses and the other launches apart.
description: CSV and JSON have the columns of fmt-compare, unless --table chooses a table.
manual: fuse-diff(1)

operands:
  - use: diff

options:
  - {name: whole-step, type: flag, help: "align a step, even where there are layers"}
  - use: diff
  - use: report

stages:
  - [fuse-diff, {forward: whole-step}, {use: diff}]

  - if: [format=csv, format=json]
    unless: table
    run: [fmt-compare, {forward: [format, output, quiet]}]

  - if: [format=text, format=markdown, format=ndjson, table]
    unless: format=html
    run: [fmt-table, {use: report}]

  - use: report

examples:
  - profpipe fusion eager.json.gz compiled.json.gz
  - profpipe fusion h100.json.gz mi300.json.gz --phase decode -o fusion.json
  - profpipe fusion h100.json.gz mi300.json.gz --table alignment
