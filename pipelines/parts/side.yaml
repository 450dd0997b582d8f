# The stages that make an annotated stream of one input of a diff, unless it is one.
format: 1

stages:
  - unless: [input=annotated, input=msop]
    then:
      - [prof-decode, --launching, --no-payloads]
      - use: tags
      - [kern-attr, --ops, --no-frames]
  - if: input=msop
    unless: input=annotated
    run:
      - msop-decode
      # A timeline is the only place where the simulator says how long a kernel took.
      - --feature=details,cache,timeline,instruction-timeline
      - --unavailable-policy=omit
      - --no-events
