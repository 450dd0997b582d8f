# The rows of a stream or of a truth file, reduced to what the two must agree on. Use with
# `jq -c -f`, and sort the lines. The rows for work with no range have no inclusive time to compare.
select(.kind == "row")
| if .table == "io" then
    {reads, bytes, sum_ns, union_ns}
  elif .table != "ranges" then
    empty
  elif .domain then
    {domain, name, count, host_ns, self_ns, kernels, kernel_ns, copy_ns, inclusive_kernel_ns}
  else
    {name, kernels, kernel_ns, copy_ns}
  end
| map_values(. // 0)
