B1
x = 1
B1 -> B2
B2
print x
B2 ->
