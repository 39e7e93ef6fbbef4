func gcd(a, b):
top:  ifFalse b goto out
      t = a % b
      a = b
      b = t
      goto top
out:  return a

func main():
      read x
      read y
      g = gcd(x, y)
      print g
