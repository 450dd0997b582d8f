format: 1
summary: Every list of the parts that are installed.

operands: [{use: nsight}, {use: diff}]
options: [{use: nsight}, {use: polars-query}, {use: annotate}, {use: diff}, {use: report}]

stages:
  - use: nsight
  - [span-filter, {use: polars-query}]
  - use: annotate
  - [echo, {use: annotate}]
  - [trace-diff, {use: diff}]
  - {unless: format=html, run: [fmt-table, {use: report}]}
  - use: report
