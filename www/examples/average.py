def average(lines):
    total = count = 0
    for line in lines:
        value = 0
        try:
            value = int(line)
            count += 1
        except ValueError:
            print("skip", line)
        total += value
    return total / count
