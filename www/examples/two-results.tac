      low = 99
      seen = 0
next: read mark
      if mark < 0 goto done
      seen = seen + 1
      if mark >= low goto next
      low = mark
      goto next
done: print low
      print seen
