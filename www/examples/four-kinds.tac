top:  if a goto left
mid:  if b goto out
      if c goto top
      x = 1
      goto out
left: x = 2
      goto mid
out:  print x
