      base = n * 2
      sum = 0
loop: sq = n * n
      sum = sum + sq
      n = n - 1
      if n > 0 goto loop
      mean = sum / base
      print mean
