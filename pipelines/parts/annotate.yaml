# The options of every recipe that decodes and tags a profile.
format: 1

options:
  - name: step
    type: string
    placeholder: PATTERN
    help: steps are the ranges whose names match
  - {name: step-rules, type: path, help: try these step rules before the installed ones}
  - {name: rules, type: path, help: try these class rules before the installed ones}
  - {name: partial, type: flag, help: "accept a profile that is cut short, and say so"}
  - {name: memory, type: size, help: "hold this much in a stage, and spill the rest (256M)"}
  - {name: threads, type: count, help: decode with at most N threads (one for each core)}

# For a recipe that does without the parts tags and forwarding.
words:
  - forward: [step, step-rules, rules, partial, memory, threads]

stages:
  - [kern-steps, {forward: [step, step-rules, memory]}]
  - [kern-class, {forward: rules}]
  - [kern-layers, {forward: memory}]
