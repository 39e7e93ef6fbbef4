    debug = 0
    size = 4
    bytes = size * 8
    if debug == 0 goto quiet
    print bytes
    size = n
quiet:
    total = n * 1
    room = size + bytes
    print total, room
