#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>

void put_hex_bytes(struct buffer *b, struct bytes bytes)
{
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
	vsnprintf((char *)buffer_reserve(b, len + 1), len + 1, format, arguments);
	va_end(arguments);
	b->len += len;
}

const char *buffer_string(struct buffer *b)
{
	*buffer_reserve(b, 1) = 0;
	return (const char *)b->data;
}
