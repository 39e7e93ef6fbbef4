x = a + b
x = 0
y = a + b
a = m[x]
z = a + b
w = z * 0
z = z
print 1 / 0
print y, w, z
t1 = !c
if t1 goto L
print 1
L: if 1 < 2 goto EXIT
print 2
