def f(a, b):
    c = 1
    for x in a:
        try:
            c = b[x]
            v = c + 1
            w = v
        except E:
            print(c)
        finally:
            b = 0
    h = lambda: b
    if a:
        c = 2
    return h()
