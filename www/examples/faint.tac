    calls = 0
    sum = 0
again:
    calls = calls + 1
    sum = sum + n
    n = n - 1
    if n > 0 goto again
    print sum
