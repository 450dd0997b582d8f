# The rows of msop-decode or of a truth file, reduced to what the two must agree on, each with the
# number of its launch. Use with `jq -c -n -f`, and sort the lines. A 310P's one block has no id.
# Adding 0 makes jq 1.7 forget how a number was spelled.
def fields:
  {
    op: ["name", "soc", "op_type", "dur_ns", "block_dim"],
    block_durations: ["block", "dur_ns"],
    memory_paths: ["block", "path", "from", "to", "requests"],
    cache: ["block", "name", "hits", "misses"],
    roofline: ["chart", "name", "x", "y", "ratio", "bound"],
    source_instruction_figures: ["core", "address", "executed", "cycles"]
  }[.table] // [];

foreach (inputs | select(.kind == "row")) as $row (
  0;
  if $row.table == "op" then . + 1 else . end;
  [., $row.table] + ($row | .block //= 0 | [.[fields[]] | (numbers + 0) // .])
)
| select(length > 2)
