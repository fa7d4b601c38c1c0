#include "base/digits.h"

/* Eight digits, the most significant in the lowest byte, by halving all parts at once. */
static uint64_t decimal_digits(uint32_t value)
{
	uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
	uint64_t high = fours * 10486 >> 20 & 0x0000007f0000007f;
	uint64_t twos = high | (fours - high * 100) << 16;

	high = twos * 103 >> 10 & 0x000f000f000f000f;
	return high | (twos - high * 10) << 8;
}

unsigned char *write_long_decimal(unsigned char *at, uint64_t value)
{
	enum { EIGHT_DIGITS = 100000000 };

	if (value >= EIGHT_DIGITS)
		at = write_decimal(at, value / EIGHT_DIGITS);
	uint64_t digits = decimal_digits((uint32_t)(value % EIGHT_DIGITS));
	unsigned zeros = value >= EIGHT_DIGITS
				 ? 0
				 : (unsigned)__builtin_ctzll(digits | (uint64_t)1 << 56) / 8;

	store_le64(at, (digits + 0x3030303030303030) >> 8 * zeros);
	return at + 8 - zeros;
}
