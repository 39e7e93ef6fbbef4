      if n <= 0 goto none
      if up goto rise
      from = -4
      step = -1
      goto go
rise: from = 2
      step = 3
go:   lean = from * step
      area = n * n
      print area / lean
none: return
