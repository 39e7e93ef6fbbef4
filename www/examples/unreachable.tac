      speed = dist / time
      goto show
      speed = speed + wind
show: print speed
      return 0
