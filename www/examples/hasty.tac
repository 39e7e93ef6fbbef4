    sum = 0
again:
    part = total / n
    sum = sum + part
    n = n - 1
    if n > 0 goto again
    print sum
