      k = 0
      total = 0
test: if k >= 50 goto done
      total = total + 2
      k = k + 1
      goto test
done: print k, total
