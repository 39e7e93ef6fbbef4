limit = n * 4
w = n + 1
h = n - 1
area = w * h
edge = w + h
half = area / 2
sum = half + edge
print sum
print limit
