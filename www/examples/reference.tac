    sum = 0
again:
    if n <= 0 goto done
    part = total / n
    sum = sum + part
    n = n - 1
    goto again
done:
    print sum
