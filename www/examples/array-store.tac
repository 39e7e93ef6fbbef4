      i = 0
fill: t = i * i
      squares[i] = t
      i = i + 1
      if i < n goto fill
      return squares
