    rate = 1
    left = n
again:
    if rate == 1 goto same
    rate = rate + 1
same:
    left = left - rate
    if left > 0 goto again
    print rate
