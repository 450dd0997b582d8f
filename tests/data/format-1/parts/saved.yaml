format: 1

operands:
  - {name: stream, help: a saved stream}

options:
  - name: format
    type: choice
    choices: [text, csv, ndjson]
    default: text
    ending-of: output
    endings: {.csv: csv, .ndjson: ndjson}
    help: how to write the report
  - {name: output, letter: o, type: path, help: write to FILE}
  - {name: table, type: list, help: show these tables}
  - {name: top, type: count, help: declared first}
  - {name: host-only, type: flag, help: leave out GPU time}
  - {name: wide, type: flag, help: shorten no name}

stages:
  - [cp-sweep, --no-events]

words:
  - forward: [format, output, wide]
  - {if: format=text, unless: [wide, table], then: [{forward: top}]}
