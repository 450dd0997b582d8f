# The options of every recipe that prints tables. The part formatter applies them.
format: 1

options:
  - name: format
    type: choice
    choices: [text, markdown, csv, json, html, ndjson]
    default: text
    ending-of: output
    endings: {.txt: text, .md: markdown, .csv: csv, .json: json, .html: html, .ndjson: ndjson}
    help: how to write the report
  - name: output
    letter: o
    type: path
    help: write to FILE, whose ending sets the format
  - {name: table, type: list, help: "show only these tables, except in HTML"}
  - {name: top, type: count, help: "show N rows of each table, except in HTML"}
  - {name: wide, type: flag, help: never shorten names}
  - {name: quiet, letter: q, type: flag, help: show no progress}

# For a recipe that names fmt-table itself: its words, and the stage that replaces it for HTML.
words:
  - forward: [format, output, table, top, wide, quiet]

stages:
  - {if: format=html, run: [fmt-html, {forward: [output, quiet]}]}
