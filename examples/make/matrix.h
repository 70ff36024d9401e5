/* Sets c to the product of a and b, which have n rows and n columns. */
void product(int n, double c[n][n], double a[n][n], double b[n][n]);
