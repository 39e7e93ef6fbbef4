(1) f := 1
(2) g := 1
(3) if n <= 2 goto (9)
(4) t1 := f + g
(5) f := g
(6) g := t1
(7) n := n - 1
(8) goto (3)
(9) write g
