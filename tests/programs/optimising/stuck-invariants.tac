p = &kept
L: print early
early = a + b
kept = a * b
twice = a - b
after = twice + 1
twice = 0
part = a / b
loaded = m[a]
m[b] = after
alias = m
i = 0
M: i = i + 1
if i < a goto N
inner = a * 3
N: if i < b goto M
if c goto L
print part, loaded, alias, inner
