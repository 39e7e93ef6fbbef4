global g
x = g
print f() + x
y = m
m[0] = 1
print y
A: u = a
if c goto J
B: v = 2
J: w = phi(A: u, B: v)
print w
