      if n <= 0 goto none
      if hot goto rise
      base = -4
      step = -1
      goto go
rise: base = 2
      step = 3
go:   gain = base * step
      area = n * n
      print area / gain
none: return
