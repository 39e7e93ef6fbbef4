t1 = w + h
t2 = t1 * 2
t3 = h + w
w = t3 * 1
t4 = 2 * w
first = xs[h]
xs[w] = t4
second = xs[h]
print t2, first, second
