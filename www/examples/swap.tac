// SSA form, with a swap folded away.
// Both phis read before either writes.
B0: i0 = 0
B1: a1 = phi(B0: a, B1: b1)
    b1 = phi(B0: b, B1: a1)
    i1 = phi(B0: i0, B1: i2)
    i2 = i1 + 1
    if i2 < n goto B1
B2: print a1, b1
