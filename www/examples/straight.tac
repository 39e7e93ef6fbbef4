w = right - left
h = top - bottom
area = w * h
w = w + h
print area
print w
