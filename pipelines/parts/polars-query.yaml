# The options that pick runs of a cudf-polars benchmark, and the words that make span-filter
# keep what overlaps them. A node that overlaps a run counts whole, with all its GPU work.
format: 1

options:
  - name: domain
    type: string
    placeholder: NAME
    default: cudf_polars
    help: the NVTX domain of cudf-polars
  - {name: query, type: count, help: keep what overlaps the runs of query N}
  - {name: iteration, type: count, help: keep what overlaps iteration N of each query}

words:
  - if: [query, iteration]
    then:
      - --window
      - ^Query +0*${query:-[0-9]+} *- *Iteration +0*${iteration:-[0-9]+}$
      - --window-domain
      - ${domain}
      - --ignore-case
      - --whole-ranges
