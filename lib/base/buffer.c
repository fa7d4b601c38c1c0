#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>

/* Eight digits, the most significant in the lowest byte, by halving all parts at once. */
static uint64_t decimal_digits(uint32_t value)
{
	uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
	uint64_t high = fours * 10486 >> 20 & 0x0000007f0000007f;
	uint64_t twos = high | (fours - high * 100) << 16;

	high = twos * 103 >> 10 & 0x000f000f000f000f;
	return high | (twos - high * 10) << 8;
}

void put_long_decimal(struct buffer *b, uint64_t value)
{
	enum { EIGHT_DIGITS = 100000000 };

	if (value >= EIGHT_DIGITS)
		put_decimal(b, value / EIGHT_DIGITS);
	uint64_t digits = decimal_digits((uint32_t)(value % EIGHT_DIGITS));
	unsigned zeros = value >= EIGHT_DIGITS
				 ? 0
				 : (unsigned)__builtin_ctzll(digits | (uint64_t)1 << 56) / 8;

	store_le64(buffer_room(b, 8), (digits + 0x3030303030303030) >> 8 * zeros);
	b->len += 8 - zeros;
}

void put_hex_bytes(struct buffer *b, struct bytes bytes)
{
	put_string(b, "0x");
	for (size_t i = 0; i < bytes.len; i++)
		put_le16(b, (uint16_t)(hex_digits(bytes.data[i]) >> 48));
}

void put_format(struct buffer *b, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	size_t len = (size_t)vsnprintf(NULL, 0, format, arguments);

	va_end(arguments);
	va_start(arguments, format);
	vsnprintf((char *)buffer_room(b, len + 1), len + 1, format, arguments);
	va_end(arguments);
	b->len += len;
}

const char *buffer_string(struct buffer *b)
{
	*buffer_room(b, 1) = 0;
	return (const char *)b->data;
}
