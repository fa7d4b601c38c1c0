/*
 * Reading binary input, with a sticky error: a read past the end gives zeros, and is judged
 * later by cursor_check. Check before a value sizes a loop or an allocation.
 */
#ifndef BASE_CURSOR_H
#define BASE_CURSOR_H

#include "base/input.h"
#include "base/number.h"

struct cursor {
	const unsigned char *data; /* the start of the file, so that positions are file offsets */
	size_t pos, end;           /* pos <= end; pos stops at the first failure */
	bool big_endian;
	const char *missing; /* the first field that did not fit, or null */
	uint64_t needed_end; /* where that field would have ended; 0 for an overlong number */
};

static inline struct cursor cursor_over(struct bytes b)
{
	return (struct cursor){ .data = b.data, .end = b.len };
}

static inline size_t cursor_left(const struct cursor *c)
{
	return c->end - c->pos;
}

static inline bool cursor_has(struct cursor *c, uint64_t size, const char *field)
{
	if (!c->missing && size > cursor_left(c)) {
		c->missing = field;
		c->needed_end = saturating_add(c->pos, size);
	}
	return !c->missing;
}

/* Empty on failure. */
static inline struct bytes cursor_bytes(struct cursor *c, uint64_t size, const char *field)
{
	struct bytes taken =
		bytes_of(c->data + c->pos, cursor_has(c, size, field) ? (size_t)size : 0);

	c->pos += taken.len;
	return taken;
}

static inline struct bytes cursor_array(struct cursor *c, uint64_t count, size_t size,
					const char *field)
{
	return cursor_bytes(c, saturating_multiply(count, size), field);
}

static inline uint8_t cursor_u8(struct cursor *c, const char *field)
{
	return cursor_has(c, 1, field) ? c->data[c->pos++] : 0;
}

static inline uint16_t cursor_u16(struct cursor *c, const char *field)
{
	struct bytes b = cursor_bytes(c, 2, field);

	return b.len ? load16(b.data, c->big_endian) : 0;
}

static inline uint32_t cursor_u32(struct cursor *c, const char *field)
{
	struct bytes b = cursor_bytes(c, 4, field);

	return b.len ? load32(b.data, c->big_endian) : 0;
}

static inline uint64_t cursor_u64(struct cursor *c, const char *field)
{
	struct bytes b = cursor_bytes(c, 8, field);

	return b.len ? load64(b.data, c->big_endian) : 0;
}

uint64_t cursor_long_uleb(struct cursor *c, const char *field);

static inline uint64_t cursor_uleb(struct cursor *c, const char *field)
{
	uint32_t word =
		!c->missing && cursor_left(c) >= 4 ? load_le32(c->data + c->pos) : UINT32_MAX;
	uint32_t ends = ~word & 0x80808080;

	if (!ends)
		return cursor_long_uleb(c, field);
	/* Without a branch on the length, which no processor could predict. */
	c->pos += (size_t)__builtin_ctz(ends) / 8 + 1;
	word &= ends ^ (ends - 1);
	return (word & 0x7f) | (word >> 1 & 0x3f80) | (word >> 2 & 0x1fc000) |
	       (word >> 3 & 0xfe00000);
}

/* `count`, if that many items of at least `size` bytes could follow; else fail and give 0. */
static inline size_t cursor_count(struct cursor *c, uint64_t count, size_t size, const char *field)
{
	return cursor_has(c, saturating_multiply(count, size), field) ? (size_t)count : 0;
}

/* A cursor confined to the next `size` bytes, which `c` skips. It shares a failure to fit. */
static inline struct cursor cursor_section(struct cursor *c, uint64_t size, const char *field)
{
	size_t start = c->pos;

	cursor_bytes(c, size, field);
	return (struct cursor){ c->data, start, c->pos, c->big_endian, c->missing, c->needed_end };
}

/* A cursor from file offset `offset` to the end of `c`. */
struct cursor cursor_at(const struct cursor *c, uint64_t offset, const char *field);

void cursor_skip_zeros(struct cursor *c);
void cursor_report(const struct cursor *c, const struct input *in);

/* Returns 0, or reports the failed read as damage and returns -1. */
static inline int cursor_check(const struct cursor *c, const struct input *in)
{
	if (!c->missing)
		return 0;
	cursor_report(c, in);
	return -1;
}

#endif
