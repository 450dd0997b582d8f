format: 1
summary: Host, self and device time for each type of cudf-polars IR node.

operands:
  - use: nsight

options:
  - use: polars-query
  - {name: all-types, type: flag, help: "keep every label of the domain, not only node types"}
  - {name: exclude, type: list, default: "ConvertIR,ExecuteIR", help: leave out these labels}
  - name: any-thread
    type: flag
    help: give work that its own thread launched outside any range to a range on another thread
  - use: nsight
  - use: report

stages:
  - use: nsight

  # Selecting comes first, so that a kernel goes to the innermost range that is kept.
  - - span-filter
    - forward: [domain, exclude]
    - unless: all-types
      then:
        # A node's label is the name of its class, and new classes keep coming. Both letter cases
        # are taken, since the options for windows make every pattern ignore case.
        - --match
        - ^[A-Za-z][A-Za-z0-9]*$
    - use: polars-query

  - [cp-sweep]
  - [kern-attr, {forward: any-thread}, {unless: format=html, then: [--no-events]}]
  - use: formatter

extras:
  - to: [fmt-table]
    words:
      - --columns
      - "ranges.name=Node type,ranges.count,ranges.host_ns,ranges.host_ns%,\
        ranges.self_ns,ranges.self_ns%,ranges.kernel_ns=Device,ranges.kernel_ns%,ranges.copy_ns"
      - --explain
      - {if: format=csv, unless: table, then: [--table, ranges]}

examples:
  - profpipe ir-summary queries.nsys-rep
  - profpipe ir-summary queries.sqlite --query 3 --iteration 1 -o q3.csv
