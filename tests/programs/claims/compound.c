int total;

int main(void) {
  int a, b = 0, m[3];
  m[b++] = 2;
  scanf("%d", &a);
  if (a > 0 && (b = a - 1))
    m[b++] = total = a - 1;
  else
    while (b < 2) b++;
}
