      best = 0
      k = 0
test: if k >= len goto done
      v = xs[k]
      if v <= best goto skip
      best = v
skip: k = k + 1
      goto test
done: return best
