# The last words of a diff: its two operands, each made into an annotated stream unless it is one.
format: 1

words:
  - forward: labels
  - {unless: phase=all, then: [{forward: phase}]}
  - {if: format=stream, then: [{forward: output}]}

  - --name=${baseline}
  - --name=${candidate}
  - {if: baseline=annotated, then: [--saved=a]}
  - {if: candidate=annotated, then: [--saved=b]}

  - input: [baseline, candidate]
    through:
      - unless: [input=annotated, input=msop]
        then:
          - [prof-decode, --launching]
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
