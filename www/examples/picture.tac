// Each box: its name, its
// statements, its arrows.
B1
  q = 0
  r = x
B1 -> B2

B2
  if r < y
B2 -> B3, B4

B3
  r = r - y
  q = q + 1
B3 -> B2

B4
  print q, r
B4 -> EXIT
