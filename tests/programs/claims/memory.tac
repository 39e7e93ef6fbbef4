global g
    p = &x
    x = 1
    k = 2
    spare = a / c
    lost = m[0]
    unused = f(a)
    if a goto Join
    k = 3
Join:
    b = k + *p
    n = b + 1
    g = n2
    n2 = 4
    read w
    t1 = x
    t2 = t1
    t3 = t2
    if b goto Out
    halt
Out:
