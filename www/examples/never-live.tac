      spare = seed * 2
      n = seed
loop: last = n
      n = n / 2
      if n > 1 goto loop
      return n
