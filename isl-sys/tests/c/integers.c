/* Every operation of tuned/int.h and tuned/wide.c against ISL's own. */
#include "check.h"
#include "extra/work.h"
#include "tuned/decimal.h"

static isl_int a, b, found, expected;

static int sign_of(int order)
{
	return (order > 0) - (order < 0);
}

/* Runs an operation with "start" in the result, and then with the result as each operand. */
#define BINARY(name, start) \
	do { \
		isl_sioimath_set(found, *start); \
		isl_sioimath_set(expected, *start); \
		isl_int_##name(found, a, b); \
		isl_sioimath_##name(expected, *a, *b); \
		CHECK(same(found, expected) && #name); \
\
		isl_sioimath_set(found, *a); \
		isl_sioimath_set(expected, *a); \
		isl_int_##name(found, found, b); \
		isl_sioimath_##name(expected, *a, *b); \
		CHECK(same(found, expected) && #name); \
\
		isl_sioimath_set(found, *b); \
		isl_sioimath_set(expected, *b); \
		isl_int_##name(found, a, found); \
		isl_sioimath_##name(expected, *a, *b); \
		CHECK(same(found, expected) && #name); \
	} while (0)

#define UNARY(name, start) \
	do { \
		isl_sioimath_set(found, *start); \
		isl_int_##name(found, a); \
		isl_sioimath_##name(expected, *a); \
		CHECK(same(found, expected) && #name); \
\
		isl_sioimath_set(found, *a); \
		isl_int_##name(found, found); \
		CHECK(same(found, expected) && #name); \
	} while (0)

static void check_arithmetic(isl_int start)
{
	UNARY(set, start);
	UNARY(neg, start);
	UNARY(abs, start);
	BINARY(add, start);
	BINARY(sub, start);
	BINARY(mul, start);
	BINARY(addmul, start);
	BINARY(submul, start);
	BINARY(gcd, start);
	BINARY(lcm, start);
	if (isl_sioimath_sgn(*b) != 0) {
		BINARY(tdiv_q, start);
		BINARY(fdiv_q, start);
		BINARY(cdiv_q, start);
		BINARY(fdiv_r, start);
	}

	isl_sioimath_set(found, *start);
	islsys_combine(found, *a, *b, *found, *a);
	isl_sioimath_mul(expected, *a, *b);
	isl_sioimath_addmul(expected, *start, *a);
	CHECK(same(found, expected));

	if (isl_sioimath_fits_slong(*a)) {
		isl_sioimath_set(found, *start);
		isl_int_set_si(found, isl_sioimath_get_si(*a));
		CHECK(same(found, a));
	}
}

static void check_predicates(void)
{
	int sign = isl_sioimath_sgn(*a);
	int order = sign_of(isl_sioimath_cmp(*a, *b));
	int size = sign_of(isl_sioimath_abs_cmp(*a, *b));

	CHECK(isl_int_sgn(a) == sign);
	CHECK(isl_int_is_zero(a) == (sign == 0));
	CHECK(isl_int_is_pos(a) == (sign > 0) && isl_int_is_nonpos(a) == (sign <= 0));
	CHECK(isl_int_is_neg(a) == (sign < 0) && isl_int_is_nonneg(a) == (sign >= 0));
	CHECK(isl_int_is_one(a) == (isl_sioimath_cmp_si(*a, 1) == 0));
	CHECK(isl_int_is_negone(a) == (isl_sioimath_cmp_si(*a, -1) == 0));
	CHECK(sign_of(isl_int_cmp(a, b)) == order);
	CHECK(isl_int_eq(a, b) == (order == 0) && isl_int_ne(a, b) == (order != 0));
	CHECK(isl_int_lt(a, b) == (order < 0) && isl_int_ge(a, b) == (order >= 0));
	CHECK(isl_int_gt(a, b) == (order > 0) && isl_int_le(a, b) == (order <= 0));
	CHECK(sign_of(isl_int_abs_cmp(a, b)) == size);
	CHECK(isl_int_abs_eq(a, b) == (size == 0) && isl_int_abs_ne(a, b) == (size != 0));
	CHECK(isl_int_abs_lt(a, b) == (size < 0) && isl_int_abs_ge(a, b) == (size >= 0));
	CHECK(isl_int_abs_gt(a, b) == (size > 0));
	CHECK(isl_int_is_divisible_by(a, b) == isl_sioimath_is_divisible_by(*a, *b));
}

/* The operations that stay ISL's must leave small values small too. */
#define KEEPS_FORM(call) \
	do { \
		isl_sioimath_set(found, *b); \
		call; \
		CHECK(same(found, found)); \
	} while (0)

static void check_form(void)
{
	static const unsigned long words[] = { 0, 1, INT32_MAX, 1UL << 31, UINT32_MAX, ULONG_MAX };
	unsigned long word = words[below(COUNT(words))];
	char *text = isl_int_get_str(a), buffer[ISLSYS_DECIMAL_BYTES];
	const char *quick = islsys_word_in_decimal(buffer, *a);

	CHECK(quick ? !strcmp(quick, text) : islsys_length(a) > 64);
	KEEPS_FORM(isl_int_read(found, text));
	isl_int_free_str(text);
	KEEPS_FORM(isl_int_mul_2exp(found, a, below(70)));
	KEEPS_FORM(isl_int_pow_ui(found, a, below(5)));
	KEEPS_FORM(isl_int_set_ui(found, word));
	KEEPS_FORM(isl_int_add_ui(found, a, word));
	KEEPS_FORM(isl_int_sub_ui(found, a, word));
	KEEPS_FORM(isl_int_mul_ui(found, a, word));
	KEEPS_FORM(isl_int_mul_si(found, a, (long) word));
	KEEPS_FORM(isl_int_addmul_ui(found, a, word));
	KEEPS_FORM(isl_int_submul_ui(found, a, word));
	if (word) {
		KEEPS_FORM(isl_int_divexact_ui(found, a, word));
		KEEPS_FORM(isl_int_fdiv_q_ui(found, a, word));
		KEEPS_FORM(isl_int_cdiv_q_ui(found, a, word));
	}
}

static void check_pair(void)
{
	isl_int start;

	isl_int_init(start);
	check_arithmetic(start);
	set_edge(start, 31, -1, below(2) ? 1 : -1);
	check_arithmetic(start);
	set_random(start, 140);
	check_arithmetic(start);
	isl_int_clear(start);
	check_predicates();
	check_form();
}

int main(void)
{
	isl_int_init(a);
	isl_int_init(b);
	isl_int_init(found);
	isl_int_init(expected);

	for (size_t i = 0; i < 6 * COUNT(edge_bits); ++i) {
		for (size_t j = 0; j < 6 * COUNT(edge_bits); ++j) {
			set_edge(a, edge_bits[i / 6], (int) (i % 3) - 1, i % 2 ? 1 : -1);
			set_edge(b, edge_bits[j / 6], (int) (j % 3) - 1, j % 2 ? 1 : -1);
			check_pair();
		}
	}
	for (int round = 0; round < 10000; ++round) {
		set_random(a, round % 2 ? 34 : 130);
		set_random(b, round % 3 ? 34 : 130);
		if (round % 5 == 0)
			isl_sioimath_mul(a, *a, *b);
		check_pair();
	}

	isl_int_clear(a);
	isl_int_clear(b);
	isl_int_clear(found);
	isl_int_clear(expected);
	return 0;
}
