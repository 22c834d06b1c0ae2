# Gathers rows of "side,case,bytes,value,unit,allocated" for table.awk and chart.awk. The first of "sides" is Tutti.

function add(series, value,    i) {
  for (i = ++count[series]; i > 1 && sorted[series, i - 1] > value; i--) sorted[series, i] = sorted[series, i - 1]
  sorted[series, i] = value
}

function median(series) {
  return (sorted[series, int((count[series] + 1) / 2)] + sorted[series, int(count[series] / 2) + 1]) / 2
}

# Tutti's time over that of the s-th side; 0 if either is unknown.
function ratio(s, row,    ours, theirs) {
  ours = median(side[1] row)
  theirs = median(side[s] row)
  return ours * theirs == 0 ? 0 : unit[row] ~ /\/s$/ ? theirs / ours : ours / theirs
}

BEGIN {
  title["openmpi"] = "Open MPI"
  title["mpich"] = "MPICH"
  title["socket"] = "Socket"
  sideCount = split(sides, side, " ")
}

$3 ~ /^[0-9]+$/ {
  row = $2 " | " $3 " | " $5
  if (!(row in unit)) rows[++rowCount] = row
  name[row] = $2
  bytes[row] = $3
  unit[row] = $5
  add($1 row, $4 + 0)
  if ($6 != "") add("allocated" row, $6 + 0)
}
