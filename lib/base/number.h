/* Exact arithmetic on unsigned 64-bit counts, and reading them from text. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include "base/bytes.h"

static inline uint64_t min_u64(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

static inline uint64_t max_u64(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

static inline uint64_t saturating_add(uint64_t a, uint64_t b)
{
	return a + b < a ? UINT64_MAX : a + b;
}

/* Saturating. Returns whether *sum has stopped at the limit. */
static inline bool add_overflows(uint64_t *sum, uint64_t more)
{
	bool overflows = *sum + more < more;

	*sum = saturating_add(*sum, more);
	return overflows;
}

static inline uint64_t saturating_multiply(uint64_t a, uint64_t b)
{
	uint64_t product;

	return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

struct fraction {
	uint64_t numerator, denominator;
};

/* value * factor, rounded down and saturating. `remainder` may be null. */
uint64_t multiply_fraction(uint64_t value, struct fraction factor, uint64_t *remainder);

/* The same, rounded to nearest. */
static inline uint64_t round_fraction(uint64_t value, struct fraction factor)
{
	uint64_t rest;
	uint64_t product = multiply_fraction(value, factor, &rest);

	return saturating_add(product, rest >= factor.denominator - rest);
}

static inline double fraction_percent(struct fraction share)
{
	return 100 * (double)share.numerator / (double)share.denominator;
}

/* A percentage as "%.3f" prints it, so that a gate judges the figure that the user sees. */
double printed_percent(double percent);

/* Each of these takes the whole text or fails, as it does when the value does not fit. */
bool parse_decimal(struct bytes text, uint64_t *value);
/* "0x" and 1 to 16 digits, in either case. */
bool parse_hash(struct bytes text, uint64_t *value);
/* "3", "0.25" or "1/3". */
bool parse_fraction(struct bytes text, struct fraction *value);
/* Also "2.5" and "6e+09", rounded to nearest. Sets *had_exponent for the latter kind. */
bool parse_rounded(struct bytes text, uint64_t *value, bool *had_exponent);

static inline bool is_digit(unsigned char c)
{
	return c >= '0' && c <= '9';
}

/* The value of a hex digit, or -1. */
int hex_value(unsigned char digit);

#endif
