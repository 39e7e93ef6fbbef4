      if odd goto ping
pong: b = a + 1
      if b > top goto out
ping: a = b * 2
      goto pong
out:  return b
