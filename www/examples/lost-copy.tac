// SSA form, with y = x folded away.
// What is printed is the x1 from
// before the last x2.
B0: x0 = 1
B1: x1 = phi(B0: x0, B1: x2)
    x2 = x1 + 1
    if x2 < n goto B1
B2: print x1
