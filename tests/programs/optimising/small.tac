L: t1 = 4 * a
print t1
a = a + 1
if a < n goto L
