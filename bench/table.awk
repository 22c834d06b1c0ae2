# Prints what medians.awk has gathered as a Markdown table.

function figure(value) {
  return sprintf(value >= 100 ? "%.0f" : value >= 1 ? "%.2f" : "%.3f", value)
}

# Each row counts with its ratio to the faster peer.
function summarize(    r, s, against, logs, counted, worst) {
  for (r = 1; r <= rowCount; r++) {
    against = 0
    for (s = 2; s <= sideCount; s++) if (ratio(s, rows[r]) > against) against = ratio(s, rows[r])
    if (against > worst) worst = against
    if (against > 0) {
      logs += log(against)
      counted++
    }
  }
  if (counted) printf "\nAgainst the faster peer: geometric mean %.2f, worst %.2f.\n", exp(logs / counted), worst
}

END {
  printf "| Case | Bytes | Unit | Tutti | Allocated, B/op |"
  for (s = 2; s <= sideCount; s++) printf " %s | Ratio |", title[side[s]]
  printf "\n|---|--:|---|--:|--:|"
  for (s = 2; s <= sideCount; s++) printf "--:|--:|"
  for (r = 1; r <= rowCount; r++) {
    allocated = count["allocated" rows[r]] ? sprintf("%.0f", median("allocated" rows[r])) : ""
    printf "\n| %s | %s | %s |", rows[r], figure(median(side[1] rows[r])), allocated
    for (s = 2; s <= sideCount; s++) {
      printf " %s | %s |", figure(median(side[s] rows[r])), ratio(s, rows[r]) ? sprintf("%.2f", ratio(s, rows[r])) : ""
    }
  }
  print ""
  if (rowCount > 1) summarize()
}
