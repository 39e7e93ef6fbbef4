    start = x
    from = start
    to = y
    if from < to goto sorted
    y = from
sorted:
    gap = to - from
    print gap, y
