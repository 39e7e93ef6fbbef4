      t = a + b
      if t > 0 goto plus
      s = 0 - t
      goto show
plus: s = t
show: print s
      t = a * b
      s = t + 1
      print s
