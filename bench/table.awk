# Turns rows of "side,case,bytes,value,unit,allocated" into a Markdown table. The first of "sides" is Tutti.

function add(series, value,    i) {
  for (i = ++count[series]; i > 1 && sorted[series, i - 1] > value; i--) sorted[series, i] = sorted[series, i - 1]
  sorted[series, i] = value
}

function median(series) {
  return (sorted[series, int((count[series] + 1) / 2)] + sorted[series, int(count[series] / 2) + 1]) / 2
}

function figure(value) {
  return sprintf(value >= 100 ? "%.0f" : value >= 1 ? "%.2f" : "%.3f", value)
}

$3 ~ /^[0-9]+$/ {
  row = $2 " | " $3 " | " $5
  if (!(row in unit)) rows[++rowCount] = row
  unit[row] = $5
  add($1 row, $4 + 0)
  if ($6 != "") add("allocated" row, $6 + 0)
}

END {
  title["openmpi"] = "Open MPI"
  title["mpich"] = "MPICH"
  sideCount = split(sides, side, " ")
  printf "| Case | Bytes | Unit | Tutti | Allocated, B/op |"
  for (s = 2; s <= sideCount; s++) printf " %s | Ratio |", title[side[s]]
  printf "\n|---|--:|---|--:|--:|"
  for (s = 2; s <= sideCount; s++) printf "--:|--:|"
  for (r = 1; r <= rowCount; r++) {
    ours = median(side[1] rows[r])
    printf "\n| %s | %s | %.0f |", rows[r], figure(ours), median("allocated" rows[r])
    for (s = 2; s <= sideCount; s++) {
      theirs = median(side[s] rows[r])
      ratio = ours * theirs == 0 ? "" : sprintf("%.2f", unit[rows[r]] == "us" ? ours / theirs : theirs / ours)
      printf " %s | %s |", figure(theirs), ratio
    }
  }
  print ""
}
