#include <limits.h>
#include <stdio.h>
#include <string.h>

int main(void) {
  char word[10] = {"hello"}, high[] = "\377\x80";
  const char *accent = "\xc3\xa9";
  unsigned all = -1;
  long wide = 4294967296L;
  int count = wide;
  // This comment goes on \
  count = 100;
  for (int i = 0; i < sizeof word / sizeof word[0]; i++) count += word[i] != 0;
  switch (all) {
    case -1: count += 10;
  }
#if INT_MAX > 32767 && defined(__STDC__)
  count += 20;
#endif
#ifndef NULL
  count = 0;
#endif
  printf("%d %d %d %d %d\n", count, '\377', high[1], (int) sizeof high, (int) strlen(accent));
  printf("%*d|%.*f|%hd|%hhu|%ld\n", 4, 7, 1, 2.25, 70000, 300, LONG_MIN);
  return 0;
}
