/* The direct routes of tuned/spaces.h against a plain description of each space. */
#include <isl/id.h>
#include <isl_space_private.h>

#include "check.h"

static const enum isl_dim_type kinds[] = { isl_dim_param, isl_dim_in, isl_dim_out };

/* Names are indices into "ids". Index 0 is no name. */
static isl_id *ids[3];

struct shape {
	unsigned count[3], tuple[3], name[3][2];
};

/* Mostly like "model", so that many pairs are equal or differ in one place. */
static struct shape random_shape(const struct shape *model)
{
	struct shape shape = { 0 };

	for (int k = 0; k < 3; ++k) {
		shape.count[k] = model && below(8) ? model->count[k] : below(3);
		if (k > 0)
			shape.tuple[k] = model && below(8) ? model->tuple[k] : below(3);
		for (unsigned i = 0; i < shape.count[k]; ++i)
			shape.name[k][i] = model && below(4) ? model->name[k][i] : below(2) * below(3);
	}
	return shape;
}

static isl_space *build(isl_ctx *ctx, const struct shape *shape)
{
	isl_space *space = isl_space_alloc(ctx, 0, 0, 0);

	for (int k = 0; k < 3; ++k) {
		/* A second reference makes ISL copy the names. */
		isl_space *shared = below(2) ? isl_space_copy(space) : NULL;

		space = isl_space_add_dims(space, kinds[k], shape->count[k]);
		isl_space_free(shared);
		for (unsigned i = 0; i < shape->count[k]; ++i)
			if (shape->name[k][i])
				space = isl_space_set_dim_id(space, kinds[k], i,
					isl_id_copy(ids[shape->name[k][i]]));
		if (shape->tuple[k])
			space = isl_space_set_tuple_id(space, kinds[k],
				isl_id_copy(ids[shape->tuple[k]]));
	}
	return space;
}

static void check_names(isl_space *space, const struct shape *shape)
{
	for (int k = 0; k < 3; ++k) {
		for (unsigned i = 0; i < shape->count[k]; ++i) {
			isl_id *id = ids[shape->name[k][i]];

			CHECK(isl_space_get_dim_name(space, kinds[k], i) == isl_id_get_name(id));
		}
	}
}

static void check_pair(isl_ctx *ctx)
{
	struct shape a = random_shape(NULL), b = random_shape(&a);
	isl_space *first = build(ctx, &a), *second = build(ctx, &b);
	int params = a.count[0] == b.count[0] && !memcmp(a.name[0], b.name[0], sizeof(a.name[0]));
	int tuples = 1;

	for (int k = 1; k < 3; ++k)
		tuples &= a.count[k] == b.count[k] && a.tuple[k] == b.tuple[k];
	check_names(first, &a);
	CHECK(isl_space_has_equal_params(first, second) == params);
	CHECK(isl_space_has_equal_tuples(first, second) == tuples);
	CHECK(isl_space_is_equal(first, second) == (params && tuples));

	first = isl_space_reverse(isl_space_reverse(first));
	check_names(first, &a);
	first = isl_space_wrap(first);
	second = isl_space_wrap(second);
	CHECK(isl_space_has_equal_tuples(first, second) == tuples);
	second = isl_space_flatten_range(second);
	CHECK(isl_space_has_equal_tuples(first, second) == isl_bool_false);
	isl_space_free(first);
	isl_space_free(second);
}

/* The names of one tuple, across the length at which they stop fitting into the space. */
struct names {
	unsigned count, name[3 * ISLSYS_FEW_NAMES];
};

static void check_edits(isl_ctx *ctx)
{
	isl_space *space = isl_space_alloc(ctx, 0, 0, 0);
	struct names tuple[3] = { 0 };

	for (int step = 0; step < 30; ++step) {
		int k = below(3);
		struct names *names = &tuple[k], other = tuple[2];
		unsigned at = below(names->count + 1), rest = names->count - at, n;
		isl_space *shared = below(2) ? isl_space_copy(space) : NULL;

		switch (below(4)) {
		case 0:
			n = below(COUNT(names->name) - names->count + 1) / 4;
			space = isl_space_insert_dims(space, kinds[k], at, n);
			memmove(names->name + at + n, names->name + at, rest * sizeof(unsigned));
			memset(names->name + at, 0, n * sizeof(unsigned));
			names->count += n;
			break;
		case 1:
			n = below(rest + 1);
			space = isl_space_drop_dims(space, kinds[k], at, n);
			memmove(names->name + at, names->name + at + n, (rest - n) * sizeof(unsigned));
			names->count -= n;
			break;
		case 2:
			for (; at < names->count; at += 1 + below(4))
				space = isl_space_set_dim_id(space, kinds[k], at,
					isl_id_copy(ids[names->name[at] = 1 + below(2)]));
			break;
		default:
			space = isl_space_reverse(space);
			tuple[2] = tuple[1];
			tuple[1] = other;
		}
		isl_space_free(shared);
		for (k = 0; k < 3; ++k) {
			CHECK(isl_space_dim(space, kinds[k]) == (int) tuple[k].count);
			for (unsigned i = 0; i < tuple[k].count; ++i)
				CHECK(isl_space_get_dim_name(space, kinds[k], i) ==
					isl_id_get_name(ids[tuple[k].name[i]]));
		}
	}
	isl_space_free(space);
}

int main(void)
{
	isl_ctx *ctx = isl_ctx_alloc();

	ids[1] = isl_id_alloc(ctx, "a", NULL);
	ids[2] = isl_id_alloc(ctx, "b", NULL);
	for (int round = 0; round < 20000; ++round)
		check_pair(ctx);
	for (int round = 0; round < 2000; ++round)
		check_edits(ctx);
	isl_id_free(ids[1]);
	isl_id_free(ids[2]);
	CHECK(ctx->ref == 0 && isl_ctx_last_error(ctx) == isl_error_none);
	isl_ctx_free(ctx);
	return 0;
}
