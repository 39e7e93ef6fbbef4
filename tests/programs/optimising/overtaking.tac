func main():
L: i = 0
M: i = i + 1
if i < a goto M
x = a / b
if x < c goto L
N: check(c)
y = a * b
if y < c goto N
O: if c goto O
z = b / c
if z < a goto O
return x
func check(v):
if v goto L
halt
L: return
