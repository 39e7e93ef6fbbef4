param a
x = call f, 1
print x
