#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ROWS 3
#ifdef ROWS
#define COLUMNS (ROWS + 1)
#else
#define COLUMNS 0
#endif

typedef struct link {
  int weight;
  struct link *rest;
} Link;

struct box {
  char tag;
  double sides[2];
};

long grid[ROWS][COLUMNS];

Link *push(Link *rest, int weight) {
  Link *first = malloc(sizeof *first);
  first->weight = weight;
  first->rest = rest;
  return first;
}

double area(struct box copy) {
  copy.sides[0] *= copy.sides[1];
  return copy.sides[0];
}

void reverse(char *low) {
  for (char *high = low + strlen(low) - 1; low < high; low++, high--) {
    char held = *low;
    *low = *high;
    *high = held;
  }
}

int main(void) {
  Link *chain = NULL;
  for (int r = 0; r < ROWS; r++)
    for (int c = 0; c < COLUMNS; c++)
      if ((grid[r][c] = r * c) % 2) chain = push(chain, r + c);
  for (; chain; chain = chain->rest) printf("[%3d]", chain->weight);

  struct box lid = {'L', {1.5, 4}};
  char word[] = "drawer";
  reverse(word);
  printf("\n%c %.2f %g %-8s| %ld\n", lid.tag, area(lid), lid.sides[0], word, &grid[2][1] - grid[0]);
  return sizeof(struct box) + sizeof grid / sizeof grid[0];
}
