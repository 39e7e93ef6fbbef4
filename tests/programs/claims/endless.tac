Top: if a goto Top
     x = 1
Idle: x = x + 1
     if b goto end
     if c goto Spin
     print x
     return
Spin: y = 1
     goto Spin
