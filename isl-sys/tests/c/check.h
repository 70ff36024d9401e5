/* What the tests of the tuned code share. Their oracle is ISL's own arithmetic, the functions
 * isl_sioimath_*, which the tuned build keeps as its last resort.
 */
#include <stdio.h>

#include <isl_ctx_private.h>
#include <isl_seq.h>

#define COUNT(array) (sizeof(array) / sizeof(*(array)))

#define CHECK(condition) \
	do { \
		if (!(condition)) { \
			fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition); \
			exit(1); \
		} \
	} while (0)

static uint64_t random_state = 1;

/* A number under "bound", from a sequence that is the same in every run. */
static inline uint32_t below(uint32_t bound)
{
	random_state = random_state * UINT64_C(6364136223846793005) + 1;
	return (random_state >> 32) * bound >> 32;
}

/* The powers of two at which some path changes, and those whose products land on them. */
static const int edge_bits[] = {
	0, 1, 8, 15, 16, 30, 31, 32, 33, 62, 63, 64, 65, 94, 95, 96, 125, 126, 127, 128, 160
};

/* r = sign (2^bits + offset) */
static inline void set_edge(isl_int r, int bits, int offset, int sign)
{
	isl_sioimath_set_si(r, 1);
	isl_sioimath_mul_2exp(r, *r, bits);
	isl_sioimath_add(r, *r, isl_sioimath_encode_small(offset));
	isl_sioimath_mul_si(r, *r, sign);
}

/* A value of at most "bits" bits: next to a power of two, or anywhere. */
static inline void set_random(isl_int r, int bits)
{
	int size = edge_bits[below(COUNT(edge_bits))];
	int sign = below(2) ? 1 : -1;

	if (size < bits && below(2)) {
		set_edge(r, size, (int) below(3) - 1, sign);
		return;
	}
	isl_sioimath_set_si(r, 0);
	for (size = 1 + below(bits); size > 0; --size) {
		isl_sioimath_add(r, *r, *r);
		isl_sioimath_add_ui(r, *r, below(2));
	}
	isl_sioimath_mul_si(r, *r, sign);
}

/* Are the values equal, and is "found" small if it can be? */
static inline int same(isl_int found, isl_int expected)
{
	int can_be_small = isl_sioimath_abs_cmp(*found, isl_sioimath_encode_small(INT32_MAX)) <= 0;

	return isl_sioimath_cmp(*found, *expected) == 0 &&
		isl_sioimath_is_small(*found) == can_be_small;
}
