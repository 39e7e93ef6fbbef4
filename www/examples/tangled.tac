    if x > 0 goto plus
    goto minus
plus:
    sign = 1
    goto join
    sign = 0
minus:
    sign = -1
    goto join
join:
    goto show
show:
    print sign
