/* Rows of integers for the tests, made with ISL's own arithmetic. */
#include "check.h"

/* The "bits" of a row. It is a product of two such values, so it reaches twice as far. */
static const int sizes[] = { 1, 2, 3, 5, 8, 9, 15, 17, 31, 33, 65, 130 };

static inline isl_int *new_row(unsigned len)
{
	isl_int *row = malloc((len + 1) * sizeof(isl_int));

	for (unsigned i = 0; i < len; ++i)
		isl_sioimath_init(row[i]);
	return row;
}

static inline void free_row(isl_int *row, unsigned len)
{
	for (unsigned i = 0; i < len; ++i)
		isl_sioimath_clear(row[i]);
	free(row);
}

static inline isl_int *copy_row(isl_int *row, unsigned len)
{
	isl_int *copy = new_row(len);

	for (unsigned i = 0; i < len; ++i)
		isl_sioimath_set(copy[i], *row[i]);
	return copy;
}

/* Overwrites "row" with some zeros, and often with a common factor. */
static inline void fill_row(isl_int *row, unsigned len, int bits, unsigned zeros_in_8)
{
	isl_int factor;

	isl_sioimath_init(factor);
	isl_sioimath_set_si(factor, 1);
	if (below(2))
		set_random(factor, bits);
	for (unsigned i = 0; i < len; ++i) {
		isl_sioimath_set_si(row[i], 0);
		if (below(8) >= zeros_in_8)
			set_random(row[i], bits);
		isl_sioimath_mul(row[i], *row[i], *factor);
	}
	isl_sioimath_clear(factor);
}

static inline isl_int *random_row(unsigned len, int bits, unsigned zeros_in_8)
{
	isl_int *row = new_row(len);

	fill_row(row, len, bits, zeros_in_8);
	return row;
}

static inline int same_row(isl_int *a, isl_int *b, unsigned len)
{
	for (unsigned i = 0; i < len; ++i)
		if (!same(a[i], b[i]))
			return 0;
	return 1;
}
