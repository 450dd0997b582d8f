# The operands and options of a recipe that compares two profiles.
format: 1

operands:
  - {name: baseline, help: "a profile, or the stream that annotate made of one"}
  - {name: candidate, help: the profile to judge against it}

options:
  - name: phase
    type: choice
    choices: [all, prefill, decode, mixed]
    help: compare only the steps of this phase
  - {name: labels, type: list, help: "what to call the two sides, as in old,new"}
  - {name: step, type: string, placeholder: PATTERN, help: ranges that match are steps}
  - {name: rules, type: path, help: try these kernel classes first}
  - {name: step-rules, type: path, help: try these step patterns first}
  - {name: partial, type: flag, help: "accept a profile that is cut short, and say so"}
  - {name: memory, type: size, help: "hold this much, and spill the rest to TMPDIR"}
  - {name: threads, type: count, help: use at most N threads for each decoder}

# For a recipe that gives the profiles straight to a diff. The part report declares quiet.
words:
  - forward: [phase, labels, step, rules, step-rules, partial, memory, threads, quiet]
  - ${baseline}
  - ${candidate}
