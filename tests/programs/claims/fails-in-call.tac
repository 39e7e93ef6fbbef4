func half(n):
    return n / 0
func main():
    x = half(a)
    print x
