/* What a dependant's C code does: include the public headers, and nothing else. */
#include <isl/version.h>
#include <isl/set.h>

int main(void)
{
	isl_ctx *ctx = isl_ctx_alloc();
	isl_set *set = isl_set_read_from_str(ctx, "{ [i] : 0 < 2i < 2 }");
	isl_bool empty = isl_set_is_empty(set);

	free(isl_set_to_str(set));
	isl_set_free(set);
	isl_ctx_free(ctx);
	return empty == isl_bool_true && isl_version() ? 0 : 1;
}
