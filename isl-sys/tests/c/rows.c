/* tuned/rows.c and tuned/pivot.c against their definitions, computed one element at a time. */
#include "random_rows.h"
#include "tuned/pivot.h"

static isl_ctx *ctx;
static isl_int x, y, found, expected;

/* Leaves the gcd in "expected". */
static void plain_normalize(isl_int *row, unsigned len)
{
	isl_sioimath_set_si(expected, 0);
	for (unsigned i = 0; i < len; ++i)
		isl_sioimath_gcd(expected, *expected, *row[i]);
	for (unsigned i = 0; i < len && isl_sioimath_sgn(*expected); ++i)
		isl_sioimath_tdiv_q(row[i], *row[i], *expected);
}

static void check_gcd(isl_int *row, unsigned len)
{
	isl_int *ours = copy_row(row, len), *plain = copy_row(row, len);

	plain_normalize(plain, len);
	isl_seq_gcd(row, len, &found);
	CHECK(same(found, expected));
	isl_seq_normalize(ctx, ours, len);
	CHECK(same_row(ours, plain, len));
	free_row(ours, len);
	free_row(plain, len);
}

static void check_combine(isl_int *a, isl_int *b, unsigned len, int bits)
{
	isl_int *plain = new_row(len), *ours = random_row(len, bits, 4), *in_place = copy_row(a, len);

	set_random(x, bits);
	set_random(y, bits);
	if (below(2))
		isl_sioimath_set_si(x, 1);
	for (unsigned i = 0; i < len; ++i) {
		isl_sioimath_mul(plain[i], *x, *a[i]);
		isl_sioimath_addmul(plain[i], *y, *b[i]);
	}
	isl_seq_combine(ours, x, a, y, b, len);
	CHECK(same_row(ours, plain, len));
	isl_seq_combine(in_place, x, in_place, y, b, len);
	CHECK(same_row(in_place, plain, len));
	free_row(plain, len);
	free_row(ours, len);
	free_row(in_place, len);
}

static void check_inner_product(isl_int *a, isl_int *b, unsigned len)
{
	isl_sioimath_set_si(expected, 0);
	for (unsigned i = 0; i < len; ++i)
		isl_sioimath_addmul(expected, *a[i], *b[i]);
	isl_seq_inner_product(a, b, len, &found);
	CHECK(same(found, expected));
}

/* With a coefficient of 1 or -1 in "b", an elimination subtracts a multiple of that row. */
static void check_unit_elimination(isl_int *a, isl_int *b, unsigned len)
{
	isl_int *ours = copy_row(a, len), *plain = copy_row(a, len), *unit = copy_row(b, len);
	unsigned pos = below(len);

	isl_sioimath_set_si(unit[pos], below(2) ? 1 : -1);
	isl_sioimath_mul(x, *a[pos], *unit[pos]);
	for (unsigned i = 0; i < len; ++i)
		isl_sioimath_submul(plain[i], *x, *unit[i]);
	isl_seq_elim(ours, unit, pos, len, NULL);
	CHECK(same_row(ours, plain, len));
	free_row(ours, len);
	free_row(plain, len);
	free_row(unit, len);
}

static void check_is_neg(isl_int *row, unsigned len, int bits)
{
	isl_int *other = new_row(len);
	int opposite = 1;

	for (unsigned i = 0; i < len; ++i) {
		isl_sioimath_mul_si(other[i], *row[i], below(3 * len) ? -1 : 1);
		if (!below(3 * len))
			set_random(other[i], bits);
		isl_sioimath_add(x, *row[i], *other[i]);
		opposite &= isl_sioimath_sgn(*x) == 0;
	}
	CHECK(isl_seq_is_neg(row, other, len) == opposite);
	free_row(other, len);
}

static void check_hash(isl_int *row, unsigned len)
{
	uint32_t hash = isl_hash_init();

	for (unsigned i = 0; i < len; ++i) {
		if (isl_sioimath_sgn(*row[i])) {
			isl_hash_byte(hash, i % 256);
			hash = isl_sioimath_hash(*row[i], hash);
		}
	}
	CHECK(isl_seq_get_hash(row, len) == hash);
}

static void check_each(isl_int *row, unsigned len)
{
	unsigned next = below(len + 2);
	int sign = below(2) ? 1 : -1;

	ISLSYS_EACH(i, next, len, islsys_may_have_sign(*row[i], sign)) {
		CHECK(next <= i && i < len);
		for (; next < i; ++next)
			CHECK(isl_sioimath_sgn(*row[next]) != sign);
		++next;
	}
	for (; next < len; ++next)
		CHECK(isl_sioimath_sgn(*row[next]) != sign);
}

/* d y = a x + rest becomes a x = d y - rest, with a positive denominator and in lowest terms. */
static void plain_solve(isl_int *row, unsigned len, unsigned column)
{
	int sign = isl_sioimath_sgn(*row[column]);

	isl_sioimath_swap(row[0], row[column]);
	for (unsigned j = 0; j < len; ++j)
		isl_sioimath_mul_si(row[j], *row[j], j == 0 || j == column ? sign : -sign);
	plain_normalize(row, len);
}

/* row = (d row + row[column] source), without d row in "column", in lowest terms. */
static void plain_substitute(isl_int *row, isl_int *source, unsigned len, unsigned column)
{
	isl_sioimath_set(y, *row[column]);
	if (isl_sioimath_sgn(*y) == 0)
		return;
	isl_sioimath_set_si(row[column], 0);
	for (unsigned j = 0; j < len; ++j) {
		isl_sioimath_mul(row[j], *row[j], *source[0]);
		if (j > 0)
			isl_sioimath_addmul(row[j], *y, *source[j]);
	}
	plain_normalize(row, len);
}

static void check_pivot(unsigned n_row, unsigned len, int bits)
{
	unsigned pivot = below(n_row), column = 1 + below(len - 1), zeros = below(3) * below(4);
	isl_int *ours[n_row], *plain[n_row];

	for (unsigned i = 0; i < n_row; ++i) {
		ours[i] = random_row(len, bits, zeros);
		isl_sioimath_abs(ours[i][0], *ours[i][0]);
		if (below(2) || isl_sioimath_sgn(*ours[i][0]) == 0)
			isl_sioimath_set_si(ours[i][0], 1);
		if (i == pivot && isl_sioimath_sgn(*ours[i][column]) == 0)
			isl_sioimath_set_si(ours[i][column], below(2) ? 1 : -6);
		plain[i] = copy_row(ours[i], len);
	}
	CHECK(islsys_pivot(ctx, ours, n_row, len, pivot, column) ==
		isl_sioimath_sgn(*plain[pivot][column]));
	plain_solve(plain[pivot], len, column);
	for (unsigned i = 0; i < n_row; ++i) {
		if (i != pivot)
			plain_substitute(plain[i], plain[pivot], len, column);
		CHECK(same_row(ours[i], plain[i], len));
	}
	for (unsigned i = 0; i < n_row; ++i) {
		free_row(ours[i], len);
		free_row(plain[i], len);
	}
}

int main(void)
{
	ctx = isl_ctx_alloc();
	isl_int_init(x);
	isl_int_init(y);
	isl_int_init(found);
	isl_int_init(expected);

	for (int round = 0; round < 18000; ++round) {
		int bits = sizes[round % COUNT(sizes)], is_large = round % 251 == 0;
		/* A pivot lists at most 1024 elements. */
		unsigned len = is_large ? 1000 + below(40) : below(9);
		isl_int *a = random_row(len, bits, below(8)), *b = random_row(len, bits, 2);

		check_gcd(a, len);
		check_combine(a, b, len, bits);
		check_inner_product(a, b, len);
		if (len)
			check_unit_elimination(a, b, len);
		check_is_neg(a, len, bits);
		check_hash(a, len);
		check_each(a, len);
		check_pivot(round % 251 == 1 ? 60 + below(80) : 2 + below(3), 2 + len, bits);
		free_row(a, len);
		free_row(b, len);
	}

	isl_int_clear(x);
	isl_int_clear(y);
	isl_int_clear(found);
	isl_int_clear(expected);
	isl_ctx_free(ctx);
	return 0;
}
