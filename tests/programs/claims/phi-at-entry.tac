top: x = phi(entry: 0, top: y)
     y = x + 1
     if y < 3 goto top
one: z = phi(top: x)
     if z goto two else goto two
two: print z
