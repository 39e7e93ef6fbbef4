x = a < b
println(x * 1)
