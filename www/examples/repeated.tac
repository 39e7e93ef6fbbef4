      area = w * h
      rim = w + h
      if area > 99 goto big
      cost = w * h
      goto paid
big:  h = h - 1
      cost = w * h
paid: spare = w * h
      tape = w + h
      print cost, spare, rim, tape
