    i = 0
    sum = 0
again:
    t1 = 4 * i
    t2 = xs[t1]
    sum = sum + t2
    i = i + 1
    if i < 3 goto again
    print sum
