/* Arithmetic whose result depends on C's types. Its dump must print what it prints. */
void show(long);

int seen;
void bump(void) { seen = seen + 2; }

int main(void) {
  int six = 6, three = 3, minus = -7;
  unsigned five = 5;
  unsigned char byte = 250;
  signed char small = 100;
  short half = 32767;
  long wide = 1;
  double ratio = 7;
  show(six ^ three);
  show(five - 1);
  show(five - 6);
  show((five - 6) / 2);
  show((five - 6) >> 28);
  show(five < minus);
  show(minus / 2);
  show(minus % 2);
  show(minus >> 1);
  show(~six);
  byte += 10;
  show(byte);
  small += 100;
  show(small);
  half++;
  show(half);
  show(wide << 40);
  show((int)(wide << 40 | 9));
  show(ratio / 2 * 10);
  show((int)(ratio / 2));
  show(six < three ? minus : three);
  seen = 1;
  bump();
  show(seen);
  return 0;
}
