int f (int c)
{
  int x;
  int D.1;

  x = 1;
  if (c != 0) goto <D.3>; else goto <D.2>;
  <D.2>:
  x = 2;
  switch (c) <default: <D.3>>
  <D.3>:
  D.1 = x;
  return D.1;
}
