/* The direct routes of tuned/spaces.h against a plain description of each space. */
#include <isl/id.h>
#include <isl/space.h>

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

int main(void)
{
	isl_ctx *ctx = isl_ctx_alloc();

	ids[1] = isl_id_alloc(ctx, "a", NULL);
	ids[2] = isl_id_alloc(ctx, "b", NULL);
	for (int round = 0; round < 20000; ++round)
		check_pair(ctx);
	isl_id_free(ids[1]);
	isl_id_free(ids[2]);
	CHECK(ctx->ref == 0 && isl_ctx_last_error(ctx) == isl_error_none);
	isl_ctx_free(ctx);
	return 0;
}
