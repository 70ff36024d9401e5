/* Nests that walk their arrays by column, for clang to optimise before they are rewritten. */
void product(int n, int m, int p, double c[n][m], double a[n][p], double b[p][m]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      for (int k = 0; k < p; k++) c[i][j] += a[i][k] * b[k][j];
}

void column_sums(int n, int m, long *restrict sums, long a[n][m]) {
  for (int j = 0; j < m; j++) {
    sums[j] = 0;
    for (int i = 0; i < n; i++) sums[j] += a[i][j];
  }
}

int least_below_the_diagonal(int n, int a[][64]) {
  int least = 99;
  for (int j = 0; j < n; j++)
    for (int i = j; i < n; i++)
      if (a[i][j] < least) least = a[i][j];
  return least;
}

void guarded_remainders(int n, long a[n][n], long b[n][n]) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      if (b[i][j] > 0) a[i][j] %= b[i][j];
}

void through_the_stack(int n, long *out) {
  long table[32][32];
  for (int j = 0; j < 32; j++)
    for (int i = 0; i < 32; i++) table[i][j] = i * j + n;
  for (int j = 0; j < n % 32; j++)
    for (int i = 0; i < n % 32; i++) out[i * 32 + j] = table[i][j];
}
