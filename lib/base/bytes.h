/* Borrowed byte ranges, and integers in them at any alignment on any host. */
#ifndef BASE_BYTES_H
#define BASE_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

struct bytes {
	const unsigned char *data;
	size_t len;
};

static inline struct bytes bytes_of(const void *data, size_t len)
{
	return (struct bytes){ data, len };
}

static inline struct bytes bytes_of_string(const char *text)
{
	return bytes_of(text, strlen(text));
}

/* All but the first `count` bytes. */
static inline struct bytes bytes_after(struct bytes b, size_t count)
{
	return bytes_of(b.data + count, b.len - count);
}

static inline bool bytes_equal(struct bytes a, struct bytes b)
{
	return a.len == b.len && (a.len == 0 || memcmp(a.data, b.data, a.len) == 0);
}

static inline bool bytes_are(struct bytes b, const char *text)
{
	return bytes_equal(b, bytes_of_string(text));
}

static inline bool bytes_start_with(struct bytes b, const char *prefix)
{
	return b.len >= strlen(prefix) && memcmp(b.data, prefix, strlen(prefix)) == 0;
}

/* Bytewise order, a prefix first. */
static inline int bytes_compare(struct bytes a, struct bytes b)
{
	size_t shared = a.len < b.len ? a.len : b.len;
	int order = shared ? memcmp(a.data, b.data, shared) : 0;

	return order ? order : (a.len > b.len) - (a.len < b.len);
}

/* The same, for qsort. */
static inline int compare_texts(const void *left, const void *right)
{
	return bytes_compare(*(const struct bytes *)left, *(const struct bytes *)right);
}

/*
 * Move what precedes the first `separator` of *rest to *piece. Returns false once the last
 * piece has been taken, which leaves rest->data null.
 */
static inline bool bytes_split(struct bytes *rest, int separator, struct bytes *piece)
{
	if (!rest->data)
		return false;
	const unsigned char *stop = memchr(rest->data, separator, rest->len);

	*piece = bytes_of(rest->data, stop ? (size_t)(stop - rest->data) : rest->len);
	*rest = stop ? bytes_after(*rest, piece->len + 1) : bytes_of(NULL, 0);
	return true;
}

/* The position of the first `word`, or b.len if there is none. */
static inline size_t bytes_find(struct bytes b, const char *word)
{
	for (size_t i = 0; b.data && i < b.len; i++) {
		const unsigned char *found = memchr(b.data + i, word[0], b.len - i);

		if (!found)
			break;
		i = (size_t)(found - b.data);
		if (bytes_start_with(bytes_after(b, i), word))
			return i;
	}
	return b.len;
}

/* The position of the last `byte`, or b.len if there is none. */
static inline size_t bytes_find_last(struct bytes b, int byte)
{
	for (size_t i = b.len; i-- > 0;)
		if (b.data[i] == byte)
			return i;
	return b.len;
}

/*
 * Start fetching a cache line; any address will do. The empty statement counts as an effect: gcc
 * drops calls to a function that does nothing but prefetch.
 */
static inline void memory_prefetch(const void *address)
{
	__builtin_prefetch(address);
	__asm__ volatile("");
}

/* Start fetching the first few cache lines. */
static inline void bytes_prefetch(struct bytes b)
{
	if (b.len == 0)
		return;
	memory_prefetch(b.data);
	memory_prefetch(b.data + b.len / 3);
	memory_prefetch(b.data + b.len / 3 * 2);
	memory_prefetch(b.data + b.len - 1);
}

/* The zero bytes that bring `size` to a multiple of eight. */
static inline size_t padding_of(uint64_t size)
{
	return (size_t)(-size & 7);
}

#define swap16 __builtin_bswap16
#define swap32 __builtin_bswap32
#define swap64 __builtin_bswap64

/* Defines loadN(p, big_endian), load_leN(p), load_beN(p) and store_leN(p, v). */
#define DEFINE_ACCESS(N)                                                                           \
	static inline uint##N##_t load##N(const void *p, bool big_endian)                          \
	{                                                                                          \
		uint##N##_t v;                                                                     \
		memcpy(&v, p, sizeof v);                                                           \
		return big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__) ? swap##N(v) : v;    \
	}                                                                                          \
	static inline uint##N##_t load_le##N(const void *p)                                        \
	{                                                                                          \
		return load##N(p, false);                                                          \
	}                                                                                          \
	static inline uint##N##_t load_be##N(const void *p)                                        \
	{                                                                                          \
		return load##N(p, true);                                                           \
	}                                                                                          \
	static inline void store_le##N(void *p, uint##N##_t v)                                     \
	{                                                                                          \
		v = load_le##N(&v);                                                                \
		memcpy(p, &v, sizeof v);                                                           \
	}

DEFINE_ACCESS(16)
DEFINE_ACCESS(32)
DEFINE_ACCESS(64)

#endif
