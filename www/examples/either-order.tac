      if flip goto b
      near = 1
      far = 9
      goto sum
b:    near = 9
      far = 1
sum:  span = near + far
      print span
