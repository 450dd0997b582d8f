format: 1
summary: Bytes and throughput of KvikIO's remote reads.
description: --domain matters only with --query or --iteration.

operands:
  - use: nsight

options:
  - name: kvikio-domain
    type: string
    placeholder: NAME
    default: libkvikio
    help: the NVTX domain of KvikIO
  - use: polars-query
  - use: nsight
  - use: report

stages:
  - use: nsight

  # The domain is left to io-rate, to which its absence is an empty result and not an error.
  - if: [query, iteration]
    run: [span-filter, --match, "RemoteHandle::p?read", {use: polars-query}]

  - - io-rate
    - --domain
    - ${kvikio-domain}
    - --match
    - RemoteHandle::read
    - --request
    - RemoteHandle::pread
    - {unless: format=html, then: [--no-events]}
  - use: formatter

extras:
  - to: [fmt-table]
    words:
      - if: [query, iteration]
        then: [--columns, "selection.filter,selection.windows,selection.window_wall_ns"]
      - --explain
      - {if: format=csv, unless: table, then: [--table, io]}

examples:
  - profpipe kvikio-io queries.nsys-rep
  - profpipe kvikio-io queries.sqlite --query 1 --format json
