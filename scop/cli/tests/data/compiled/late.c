void vectorised(float *a, unsigned long *n, int m) {
  for (int j = 0; j < m && a[j] > 0; j++)
    for (unsigned long i = 0; i < *n; i++) a[i] *= 2;
}

void unrolled(float *a, int *n) {
  for (int j = 0; n[j]; j++)
    for (int i = 1; i < n[j]; i++) a[i] += a[i - 1];
}

void neither(float *a, int *n) {
#pragma nounroll
  for (int j = 0; n[j]; j++) a[j] = 0;
}
