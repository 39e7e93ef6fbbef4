    if early == 0 goto late
    x = a + b
    print x
late:
    y = a + b
    print y
