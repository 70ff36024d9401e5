/* Walks the cube against its layout. The caller defines NAME and SIDE. */
unsigned NAME(const int cube[SIDE][SIDE][SIDE]) {
  unsigned sum = 0;
  for (int column = 0; column < SIDE; column++)
    for (int row = 0; row < SIDE; row++)
      for (int plane = 0; plane < SIDE; plane++) sum += cube[plane][row][column];
  return sum;
}
