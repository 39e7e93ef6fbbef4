A:  x.1 = 1
    t = a
    u = t
    if a goto C
B:  x.2 = 2
C:  x.3 = phi(A: x.1, B: x.2)
    print x.3
