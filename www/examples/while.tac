    i = 0
    sum = 0
test:
    if i >= n goto done
    area = w * h
    sum = sum + area
    i = i + 1
    goto test
done:
    print sum
