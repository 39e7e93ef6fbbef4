       if age < 18 goto child
       fare = base + tax
       goto pay
child: fare = base / 2
pay:   print fare
