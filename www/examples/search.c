int find(int xs[], int len, int key) {
  int k = 0;
  while (k < len && xs[k] != key)
    k = k + 1;
  return 2 * k + 1;
}
