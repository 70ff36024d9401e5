/* tuned/constraints.c and tuned/parallel.c against their definitions, one row at a time. */
#include "random_rows.h"
#include "tuned/constraints.h"
#include "tuned/parallel.h"
#include <isl_vec_private.h>

static isl_ctx *ctx;
static isl_int sum;

/* Its rows are arbitrary: nothing here asks what they mean. */
static isl_basic_map *random_basic_map(unsigned n_var, unsigned n_ineq, int bits)
{
	unsigned n_div = below(3), n_eq = below(3), len = 1 + n_var + n_div, zeros = below(8);
	isl_basic_map *bmap = isl_basic_map_alloc(ctx, 0, 0, n_var, n_div + below(2), n_eq, n_ineq);

	for (unsigned i = 0; i < n_div; ++i)
		isl_basic_map_alloc_div(bmap);
	for (unsigned i = 0; i < n_div; ++i)
		fill_row(bmap->div[i], 1 + len, bits, zeros);
	for (unsigned i = 0; i < n_eq; ++i)
		fill_row(bmap->eq[isl_basic_map_alloc_equality(bmap)], len, bits, zeros);
	for (unsigned i = 0; i < n_ineq; ++i)
		fill_row(bmap->ineq[isl_basic_map_alloc_inequality(bmap)], len, bits, zeros);
	return bmap;
}

/* Is "row" the row "source", with "gap" zeros before its "n_div" last elements and zeros up to "len"? */
static int is_spread(isl_int *row, unsigned len, isl_int *source, unsigned shared, unsigned gap,
	unsigned n_div)
{
	unsigned end = shared + gap + n_div;

	return same_row(row, source, shared) && !isl_seq_any_non_zero(row + shared, gap) &&
		same_row(row + shared + gap, source + shared, n_div) &&
		!isl_seq_any_non_zero(row + end, len - end);
}

/* The rows of "part" are the last of "whole", and so are its local variables. */
static void check_ends_with(isl_basic_map *whole, isl_basic_map *part, unsigned n_var)
{
	unsigned len = 1 + n_var + whole->extra, gap = whole->n_div - part->n_div;

	for (unsigned i = 0; i < part->n_eq; ++i)
		CHECK(is_spread(whole->eq[whole->n_eq - part->n_eq + i], len, part->eq[i],
			1 + n_var, gap, part->n_div));
	for (unsigned i = 0; i < part->n_ineq; ++i)
		CHECK(is_spread(whole->ineq[whole->n_ineq - part->n_ineq + i], len, part->ineq[i],
			1 + n_var, gap, part->n_div));
	for (unsigned i = 0; i < part->n_div; ++i)
		CHECK(is_spread(whole->div[gap + i], 1 + len, part->div[i], 2 + n_var, gap, part->n_div));
}

static void check_joining(isl_basic_map *first, isl_basic_map *second, unsigned n_var)
{
	isl_basic_map *both = isl_basic_map_cow(isl_basic_map_copy(first));

	check_ends_with(both, first, n_var);
	CHECK(islsys_can_append(both, second) == !(second->n_div + second->n_eq + second->n_ineq));
	both = isl_basic_map_extend(both, second->n_div + below(2), second->n_eq, second->n_ineq);
	check_ends_with(both, first, n_var);
	CHECK(islsys_can_append(both, second));
	both = islsys_append(both, isl_basic_map_copy(second));
	CHECK(both->n_eq == first->n_eq + second->n_eq && both->n_div == first->n_div + second->n_div);
	CHECK(both->n_ineq == first->n_ineq + second->n_ineq);
	check_ends_with(both, second, n_var);
	isl_basic_map_free(both);
}

static int plain_sign_at(isl_int *row, isl_vec *point)
{
	isl_sioimath_set_si(sum, 0);
	for (unsigned j = 0; j < point->size; ++j)
		isl_sioimath_addmul(sum, *row[j], *point->el[j]);
	return isl_sioimath_sgn(*sum);
}

/* Returns whether the point was inside. */
static int check_contains(isl_basic_map *bmap, unsigned len, int bits)
{
	isl_vec *point = isl_vec_alloc(ctx, len);
	int inside = 1;

	fill_row(point->el, len, bits, below(8));
	for (unsigned i = 0; i < bmap->n_eq; ++i)
		inside &= plain_sign_at(bmap->eq[i], point) == 0;
	for (unsigned i = 0; i < bmap->n_ineq; ++i)
		inside &= plain_sign_at(bmap->ineq[i], point) >= 0;
	CHECK(isl_basic_map_contains(bmap, point) == inside);
	isl_vec_free(point);
	return inside;
}

/* The first of the rows before "end", other than "k", with "sign" times the coefficients of "k". */
static int plain_parallel(isl_basic_map *bmap, int k, int end, unsigned len, int sign)
{
	for (int other = 0; other < end; ++other) {
		int alike = other != k;

		for (unsigned j = 1; j < len && alike; ++j) {
			isl_sioimath_mul_si(sum, *bmap->ineq[k][j], sign);
			alike = same(bmap->ineq[other][j], sum);
		}
		if (alike)
			return other;
	}
	return -1;
}

static void check_parallel(isl_basic_map *bmap, unsigned len)
{
	struct islsys_parallel rows;

	for (unsigned k = 0; k < bmap->n_ineq; k += 1 + below(4))
		(below(2) ? isl_seq_neg : isl_seq_cpy)(bmap->ineq[k] + 1,
			bmap->ineq[below(bmap->n_ineq)] + 1, len - 1);
	CHECK(islsys_open_parallel(&rows, bmap, len - 1) == isl_stat_ok);
	for (int k = 0; k < bmap->n_ineq; ++k) {
		int earlier = islsys_enter_parallel(&rows, bmap, k);

		CHECK(earlier == plain_parallel(bmap, k, k, len, 1));
		if (earlier >= 0)
			isl_basic_map_drop_inequality(bmap, k--);
	}
	for (int k = 0; k < bmap->n_ineq; ++k)
		CHECK(rows.entry[k].opposite == plain_parallel(bmap, k, bmap->n_ineq, len, -1));
	islsys_close_parallel(&rows);
}

int main(void)
{
	int inside = 0;

	ctx = isl_ctx_alloc();
	isl_int_init(sum);
	for (int round = 0; round < 6000; ++round) {
		int bits = sizes[round % COUNT(sizes)];
		unsigned n_var = below(6), n_ineq = round % 23 ? below(5) : below(3 * ISLSYS_FEW_PARALLEL);
		isl_basic_map *first = random_basic_map(n_var, n_ineq, bits);
		isl_basic_map *second = random_basic_map(n_var, below(4), sizes[below(COUNT(sizes))]);

		check_joining(first, second, n_var);
		inside += check_contains(second, 1 + n_var + second->n_div, bits);
		if (n_ineq > 1)
			check_parallel(first, 1 + n_var + first->n_div);
		isl_basic_map_free(first);
		isl_basic_map_free(second);
	}
	CHECK(inside > 500 && inside < 5500);
	isl_int_clear(sum);
	CHECK(ctx->ref == 0 && isl_ctx_last_error(ctx) == isl_error_none);
	isl_ctx_free(ctx);
	return 0;
}
