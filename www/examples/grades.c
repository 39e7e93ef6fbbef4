int points(int grade) {
  int bonus = 0;
  switch (grade) {
  case 1:
    bonus = 5;
  case 2:
  case 3:
    bonus += 10;
    break;
  default:
    return 0;
  }
  return bonus;
}
