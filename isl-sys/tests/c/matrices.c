/* tuned/matrices.c against the definitions, on the reused objects and blocks of one context. Each
 * round leaves its numbers behind in those, big ones too.
 */
#include "random_rows.h"
#include "tuned/objects.h"

static isl_ctx *ctx;
static isl_int expected;

/* Mostly short, but also past the rows that a matrix holds itself, and those that a product lists. */
static unsigned random_size(void)
{
	return below(50) ? below(6) : below(8) ? ISLSYS_FEW_ROWS - 2 + below(20) : 126 + below(5);
}

static isl_mat *random_mat(unsigned n_row, unsigned n_col)
{
	isl_mat *mat = isl_mat_alloc(ctx, n_row, n_col);
	int bits = sizes[below(n_row + n_col > 50 ? 4 : COUNT(sizes))], zeros = below(8);

	for (unsigned i = 0; i < n_row; ++i)
		fill_row(mat->row[i], n_col, bits, zeros);
	return mat;
}

static void check_product(isl_mat *left)
{
	isl_mat *right = random_mat(left->n_col, random_size());
	isl_mat *product = isl_mat_product(isl_mat_copy(left), isl_mat_copy(right));

	for (unsigned i = 0; i < left->n_row; ++i) {
		for (unsigned j = 0; j < right->n_col; ++j) {
			isl_sioimath_set_si(expected, 0);
			for (unsigned k = 0; k < left->n_col; ++k)
				isl_sioimath_addmul(expected, *left->row[i][k], *right->row[k][j]);
			CHECK(same(product->row[i][j], expected));
		}
	}
	isl_mat_free(product);
	isl_mat_free(right);
}

static void check_copies(isl_mat *mat)
{
	isl_mat *view = isl_mat_sub_alloc(mat, 0, mat->n_row, 0, mat->n_col);
	isl_mat *affine = isl_mat_lin_to_aff(view), *grown = isl_mat_dup(mat);

	for (int step = 0; step < 3; ++step)
		grown = isl_mat_extend(grown, grown->n_row + random_size(), grown->n_col);
	CHECK(isl_int_is_one(affine->row[0][0]) && !isl_seq_any_non_zero(affine->row[0] + 1, mat->n_col));
	for (unsigned i = 0; i < mat->n_row; ++i) {
		CHECK(isl_int_is_zero(affine->row[1 + i][0]));
		CHECK(same_row(affine->row[1 + i] + 1, mat->row[i], mat->n_col));
		CHECK(same_row(grown->row[i], mat->row[i], mat->n_col));
		/* A copy shares no big number with its source. */
		for (unsigned j = 0; j < mat->n_col; ++j)
			CHECK(*mat->row[i][j] & 1 || *mat->row[i][j] != *grown->row[i][j]);
	}
	isl_mat_free(affine);
	isl_mat_free(grown);
}

static void check_diagonal(unsigned n)
{
	isl_mat *mat;

	set_random(expected, 70);
	mat = isl_mat_diag(ctx, n, expected);
	for (unsigned i = 0; i < n; ++i)
		for (unsigned j = 0; j < n; ++j)
			CHECK(same(mat->row[i][j], i == j ? expected : ctx->zero));
	isl_mat_free(mat);
}

static void check_block_classes(void)
{
	size_t previous = 0;
	int previous_class = -1;

	for (size_t n = 1; islsys_is_listed(n); ++n) {
		size_t size = n;
		int class = islsys_block_class(&size);

		CHECK(size >= n && size % 4 == 0 && size <= n + n / 4 + 3);
		CHECK(class == previous_class + (size != previous));
		previous = size;
		previous_class = class;
	}
	CHECK(previous_class == ISLSYS_BLOCK_CLASSES - 1);
}

static void check_spares_are_bounded(void)
{
	isl_mat *mats[1000];

	for (unsigned i = 0; i < COUNT(mats); ++i)
		mats[i] = isl_mat_alloc(ctx, 20, 1 + i % 100);
	for (unsigned i = 0; i < COUNT(mats); ++i)
		isl_mat_free(mats[i]);
	CHECK(ctx->spare_integers <= ISLSYS_SPARE_INTEGERS);
	CHECK(ctx->spare_mats.count == ISLSYS_SPARE_OBJECTS);
}

int main(void)
{
	ctx = isl_ctx_alloc();
	isl_int_init(expected);
	for (int round = 0; round < 4000; ++round) {
		isl_mat *mat = random_mat(random_size(), random_size());

		check_product(mat);
		check_copies(mat);
		check_diagonal(random_size());
		isl_mat_free(mat);
	}
	check_block_classes();
	check_spares_are_bounded();
	isl_int_clear(expected);
	CHECK(ctx->ref == 0 && isl_ctx_last_error(ctx) == isl_error_none);
	isl_ctx_free(ctx);
	return 0;
}
