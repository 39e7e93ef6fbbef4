if c goto L
print a / b
L: print 1
print a / b
M: x = c / a
if x goto M
a = a + 1
goto M
