# Draws what medians.awk has gathered as SVG: for each case, the ratio to the first peer against the size.

function log2(value) { return log(value) / log(2) }
function x(size) { return 60 + log2(size) * 24 }
function y(value) { return 170 - log2(value) * 65 }

function label(atX, atY, anchor, color, text) {
  printf "<text x='%d' y='%d' text-anchor='%s' fill='%s'>%s</text>\n", atX, atY, anchor, color, text
}

END {
  split("#0072b2 #d55e00 #009e73 #cc79a7 #e69f00", colors, " ")
  print "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 780 340' font-family='sans-serif' font-size='13'>"
  print "<rect width='780' height='340' fill='white'/>"
  label(60, 22, "start", "#222", "Tutti's time over " title[side[2]] "'s. Below 1, Tutti is faster.")
  for (value = 0.25; value <= 4; value *= 2) {
    printf "<path d='M60 %dH684' stroke='%s'/>\n", y(value), value == 1 ? "#222" : "#ddd"
    label(52, y(value) + 4, "end", "#555", value)
  }
  for (t = split("1 B,16 B,256 B,4 KiB,64 KiB,1 MiB,16 MiB", ticks, ","); t > 0; t--) {
    label(x(16 ^ (t - 1)), 322, "middle", "#555", ticks[t])
  }
  for (r = 1; r <= rowCount; r++) {
    row = rows[r]
    if (bytes[row] == 0 || !ratio(2, row)) continue
    if (!(name[row] in points)) cases[++caseCount] = name[row]
    points[name[row]] = points[name[row]] sprintf(" %d,%d", x(bytes[row]), y(ratio(2, row)))
  }
  for (c = 1; c <= caseCount; c++) {
    printf "<polyline fill='none' stroke-width='2' stroke='%s' points='%s'/>\n", colors[c], points[cases[c]]
    label(696, 40 + 20 * c, "start", colors[c], cases[c])
  }
  print "</svg>"
}
