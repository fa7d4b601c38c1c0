/* Bytes that grow at the end: little-endian integers and text. A zeroed buffer is empty. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "base/bytes.h"
#include "base/digits.h"
#include "base/memory.h"

struct buffer {
	unsigned char *data;
	size_t len, capacity;
};

/* Space for `size` more bytes; the caller adds what it used to b->len. */
static inline unsigned char *buffer_reserve(struct buffer *b, size_t size)
{
	if (!b->data || size > b->capacity - b->len)
		b->data = array_grow(b->data, &b->capacity, b->len + size, 1);
	return b->data + b->len;
}

/* Take in what was written to buffer_reserve, up to `end`. */
static inline void buffer_end_at(struct buffer *b, const unsigned char *end)
{
	b->len = (size_t)(end - b->data);
}

/* Append `size` bytes for the caller to fill in. */
static inline unsigned char *buffer_extend(struct buffer *b, size_t size)
{
	unsigned char *added = buffer_reserve(b, size);

	b->len += size;
	return added;
}

static inline struct bytes buffer_bytes(const struct buffer *b)
{
	return b->data ? bytes_of(b->data, b->len) : bytes_of("", 0);
}

static inline void buffer_free(struct buffer *b)
{
	free(b->data);
	*b = (struct buffer){ 0 };
}

static inline void put_bytes(struct buffer *b, struct bytes bytes)
{
	if (bytes.len)
		memcpy(buffer_extend(b, bytes.len), bytes.data, bytes.len);
}

static inline void put_string(struct buffer *b, const char *text)
{
	put_bytes(b, bytes_of_string(text));
}

static inline void put_byte(struct buffer *b, int byte)
{
	*buffer_extend(b, 1) = (unsigned char)byte;
}

static inline void put_zeros(struct buffer *b, size_t count)
{
	memset(buffer_extend(b, count), 0, count);
}

static inline void put_le16(struct buffer *b, uint16_t value)
{
	store_le16(buffer_extend(b, 2), value);
}

static inline void put_le32(struct buffer *b, uint32_t value)
{
	store_le32(buffer_extend(b, 4), value);
}

static inline void put_le64(struct buffer *b, uint64_t value)
{
	store_le64(buffer_extend(b, 8), value);
}

static inline void put_uleb(struct buffer *b, uint64_t value)
{
	unsigned char *byte = buffer_reserve(b, 10);

	for (; value > 0x7f; value >>= 7)
		*byte++ = (unsigned char)(value | 0x80);
	*byte++ = (unsigned char)value;
	buffer_end_at(b, byte);
}

static inline void put_decimal(struct buffer *b, uint64_t value)
{
	buffer_end_at(b, write_decimal(buffer_reserve(b, DECIMAL_RESERVE), value));
}

static inline void put_hash(struct buffer *b, uint64_t value)
{
	write_hash(buffer_extend(b, HASH_SIZE), value);
}

/* Two lower-case digits for each byte. */
void put_hex_bytes(struct buffer *b, struct bytes bytes);

void put_format(struct buffer *b, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The contents as a C string, valid until the buffer next changes. */
const char *buffer_string(struct buffer *b);

#endif
