      total = 1
      if n % 2 == 0 goto add
      n = n + 1
add:  total = total + n
      n = n - 2
      if n > 0 goto add
      print total
