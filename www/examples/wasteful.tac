    scale = 2
    i = 0
    sum = 0
test:
    if i >= n goto done
    t1 = scale * 4
    t2 = w * h
    t3 = t2 + t1
    t4 = h * w
    t5 = i * t4
    last = t5
    sum = sum + t3
    sum = sum + last
    i = i + 1
    goto test
done:
    print sum
