def f(a):
    b = c = a
    d = b
    return a
