    t1 = 4 * i
    x = a[t1]
    if x < top goto done
    t2 = 4 * i
    a[t2] = top
done:
    t3 = 4 * i
    y = a[t3]
    return y
