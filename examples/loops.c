/* loops.ll is this file after
 *   clang -O1 -S -emit-llvm -fno-discard-value-names -fno-ident loops.c
 */

void triangle(long n, long m, double a[n][m]) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j <= i && j < m; j += 2)
      a[i][j] = 0;
}

long search(const long *a) {
  long i = 0;
  while (i < a[i])
    i++;
  return i;
}
