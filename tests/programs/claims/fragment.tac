t1 = a + b
t2 = t1
read t3, t4
x = a
if x goto L
x = b
L: y = x
