#include <stdio.h>
#include <stdlib.h>

unsigned scramble(unsigned seed) {
  return seed * 2654435761u ^ seed >> 7;
}

int main() {
  float third = 1.0f / 3;
  double half = 7 / 2 + 1 / 2.0;
  unsigned char small = 250;
  short wide = 40000;
  int whole = half * 3;
  small += 10;
  printf("%.9f %e %d %d %d\n", third, half, small, wide, whole);
  printf("%d %d %d %d\n", -7 / 2, -7 % 2, 5 ^ 3, abs(-010));
  printf("%u %x %d\n", scramble(90001), 0xF0 | 'a', -1 < 1u);
  puts("done");
  putchar('\n');
  exit(whole);
}
