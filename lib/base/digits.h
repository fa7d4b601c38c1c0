/* The digits of numbers, a word at a time. Writers return the end of what they wrote. */
#ifndef BASE_DIGITS_H
#define BASE_DIGITS_H

#include "base/bytes.h"

/* The bytes that each may overwrite; a decimal can end before that. */
enum { DECIMAL_RESERVE = 24, HASH_SIZE = 18 };

unsigned char *write_long_decimal(unsigned char *at, uint64_t value);

static inline unsigned char *write_decimal(unsigned char *at, uint64_t value)
{
	if (value >= 100)
		return write_long_decimal(at, value);
	unsigned tens = (unsigned)value * 103 >> 10;
	unsigned ones = (unsigned)value - 10 * tens;

	store_le16(at, (uint16_t)((tens + (ones << 8) + 0x3030) >> (tens ? 0 : 8)));
	return at + (tens ? 2 : 1);
}

/* Eight hex digits, the most significant in the lowest byte. */
static inline uint64_t hex_digits(uint32_t value)
{
	uint64_t nibbles = value;

	nibbles = (nibbles | nibbles << 16) & 0x0000ffff0000ffff;
	nibbles = (nibbles | nibbles << 8) & 0x00ff00ff00ff00ff;
	nibbles = (nibbles | nibbles << 4) & 0x0f0f0f0f0f0f0f0f;
	uint64_t letters = (nibbles + 0x0606060606060606) >> 4 & 0x0101010101010101;

	return swap64(nibbles + 0x3030303030303030 + letters * ('a' - '0' - 10));
}

/* "0x" and 16 lower-case digits. */
static inline unsigned char *write_hash(unsigned char *at, uint64_t value)
{
	at[0] = '0';
	at[1] = 'x';
	store_le64(at + 2, hex_digits((uint32_t)(value >> 32)));
	store_le64(at + 10, hex_digits((uint32_t)value));
	return at + HASH_SIZE;
}

/* The inverse of hex_digits. Fails unless all eight are such digits. */
static inline bool read_hex_digits(uint64_t digits, uint32_t *value)
{
	uint64_t nibbles =
		swap64((digits & 0x0f0f0f0f0f0f0f0f) + 9 * (digits >> 6 & 0x0101010101010101));

	nibbles = (nibbles | nibbles >> 4) & 0x00ff00ff00ff00ff;
	nibbles = (nibbles | nibbles >> 8) & 0x0000ffff0000ffff;
	*value = (uint32_t)(nibbles | nibbles >> 16);
	return hex_digits(*value) == digits;
}

#endif
