/* Prints where a random walk on a weighted graph is likely to be after four steps. */
#include <stdio.h>

#include "matrix.h"

enum { N = 400 };
static double one[N][N], two[N][N], four[N][N];

int main(void) {
    for (int from = 0; from < N; from++) {
        double total = 0;
        for (int to = 0; to < N; to++)
            total += one[from][to] = (from + to * to) % 101 + 1;
        for (int to = 0; to < N; to++)
            one[from][to] /= total;
    }
    product(N, two, one, one);
    product(N, four, two, two);
    for (int to = 0; to < N; to += 50)
        printf("%d %a\n", to, four[0][to]);
    return 0;
}
