      size = 4
      if wide goto full
      rows = size * 2
      cols = 3
      goto draw
full: rows = size + 4
      cols = 6
draw: edge = rows - 1
      cells = rows * cols
      print edge, cells
