      gap = high - low
      if gap > 0 goto next
next: print gap
