func gcd(m, n):
      a = m
      b = n
loop: if b == 0 goto done
      r = a % b
      a = b
      b = r
      goto loop
done: g = a
      return g
