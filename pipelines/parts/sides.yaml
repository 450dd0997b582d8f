# The last words of a diff: its two operands, each made into an annotated stream unless it is one.
format: 1

words:
  - forward: [labels, partial]
  - {unless: phase=all, then: [{forward: phase}]}
  # The diff warns that these do nothing to a saved stream.
  - forward: [step, rules, step-rules]
  - {if: format=stream, then: [{forward: output}]}

  - --name=${baseline}
  - --name=${candidate}
  - {if: baseline=annotated, then: [--saved=a]}
  - {if: candidate=annotated, then: [--saved=b]}

  - input: [baseline, candidate]
    through:
      - unless: [input=annotated, input=msop]
        then:
          - [prof-decode, --launching, {forward: partial}]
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
          - forward: partial
