func fare(age):
      base = 10
      if age >= 18 goto full
      off = 4
      goto pay
full: tax = 1
pay:  return base - off
