i = 0
L: t1 = 4 * i
print t1
i = i + 1
if i < n goto L
j = 0
M: t2 = 4 * j
print t2, j
j = j + 1
if j < 9 goto M
k = 0
N: t3 = -4 * k
k = k + 1
a = a + t3
if k < 9 goto N
l = 0
O: t4 = 4 * l
l = l + 1
a = a - t4
if l < a goto O
P: t5 = 4 * c
t6 = c + 2
c = c + 1
t7 = t6 * 3
print t5, t7
if c < 9 goto P
