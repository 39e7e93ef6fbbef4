       count = 0
outer: if a <= 0 goto done
       b = limit
inner: if b <= 0 goto step
       r = a % b
       count = count + r
       b = b - 1
       goto inner
step:  a = a - stride
       goto outer
done:  return count
