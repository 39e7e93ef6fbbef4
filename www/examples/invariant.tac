    i = 0
again:
    area = w * h
    cost = area * price
    if i < free goto next
    share = cost / n
    print share
next:
    i = i + 1
    if i < n goto again
    print cost
