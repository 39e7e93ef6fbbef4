/* Control flow and declarations of many kinds, for GCC to dump. It is never run. */
#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct node { int value; struct node *next; int slots[4]; } node;
enum colour { RED, GREEN };

int total, table[10];
extern void give_up(const char *) __attribute__((noreturn));

static int compare(const void *a, const void *b) { return *(int *)a - *(int *)b; }

node make(int value) { node made = {0}; made.value = value; return made; }

int choose(int key, int (*other)(int), enum colour colour) {
  static int calls = 3;
  calls++;
  assert(key > -5);
  if (key == 3) give_up("no; never");
  switch (key) {
  case 1: case 2: total++; break;
  case 4 ... 7: exit(2);
  case -1: goto out;
  default: table[key] = other(key);
  }
  total = key > 2 && colour;
out:
  while (1) if (total--) break;
  return calls;
}

double walk(node *first, double scale, char **words) {
  int sorted[3] = {3, 1, 2}, grid[2][3];
  struct { int low; union { int whole; char part; } high; } pair = {1, {2}};
  enum { UP, DOWN } way = DOWN;
  total = pair.high.whole + way;
  for (node *at = first; at; at = at->next) {
    if (at->value < 0) continue;
    do at->slots[1] += at->value; while (at->slots[1] < 9);
  }
  qsort(sorted, 3, sizeof(int), compare);
  grid[1][sorted[0]] = make(2).value;
  if (!(scale < 2)) abort();
  printf("%d %s\n", grid[1][1], words[0] + 1);
  return scale * (words[1] - words[0]);
}

int first_of(int count, ...) {
  va_list rest;
  va_start(rest, count);
  int first = va_arg(rest, int);
  va_end(rest);
  return first;
}

void spin(void) { for (;;); }

void empty(void) {}
