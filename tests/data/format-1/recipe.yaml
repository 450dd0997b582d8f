format: 1
summary: Every feature of a recipe of format 1.
description: Time per range in saved streams.
manual: profpipe-recipe(5)

operands:
  - use: saved
  - {name: match, type: string, optional: true}
  - {name: width, type: count, default: 100}
  - {name: more, optional: true, repeated: true}

options:
  - {name: domain, letter: d, type: list, help: keep these domains}
  - {name: exclude, type: list, default: "x,y", help: drop these ranges}
  - {name: from, type: duration, help: start here}
  - {name: memory, type: size, default: 1M, help: hold this much}
  - {name: window, type: string, placeholder: REGEX, help: keep what overlaps this}
  - use: saved
  - {name: top, type: count, default: 50, help: declared again}

stages:
  - - span-filter
    - forward: [domain, exclude, from, memory]
    - {if: match, then: [--match, "${match}"], else: [--exclude, "$${none}"]}
    - {if: [window, from], then: [--ignore-case, {if: window, then: ["--window=${window}"]}]}
    - ${stream}
    - ${more}
  - {unless: host-only, run: [kern-attr]}
  - use: saved
  - [fmt-table, {use: saved}, "--width=${width}", --table, "${table:-ranges}"]

examples:
  - profpipe recipe.yaml events.ndjson.gz
