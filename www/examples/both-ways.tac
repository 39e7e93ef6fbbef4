      if lo > hi goto flip
      gap = hi - lo
      mid = lo + hi
      goto show
flip: mid = lo + hi
      lo = 0
      gap = hi - lo
show: print gap, mid
