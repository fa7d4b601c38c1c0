/* deflate_zlib, read back by inflate_zlib, and the codes that it builds. */
#include <stdio.h>

#include "base/deflate.h"
#include "base/huffman.h"
#include "base/inflate.h"
#include "random.h"

enum {
	WINDOW = 1 << 15,
	WRAPPER = 2 + 4,   /* the header and the checksum */
	BLOCK = 1 << 14,   /* every block but the last holds at least this many bytes */
	STORED_HEADER = 5, /* of each stored block */
	LARGE = 200000,
};

static void require(bool holds, const char *name, size_t len, const char *what)
{
	if (holds)
		return;
	fprintf(stderr, "deflate: %s, size %zu: %s\n", name, len, what);
	exit(1);
}

/* The input has its exact size, so that a sanitizer sees any step outside it. */
static void check(const char *name, const void *data, size_t len, size_t at_most)
{
	unsigned char *plain = len ? memcpy(allocate(len, 1), data, len) : NULL;
	unsigned char *back = allocate(len + 1, 1);
	struct buffer out = { 0 };

	deflate_zlib(bytes_of(plain, len), &out);
	size_t packed_len = out.len;
	const char *problem = inflate_zlib(buffer_bytes(&out), back, len);

	require(!problem, name, len, problem ? problem : "");
	require(memcmp(back, data, len) == 0, name, len, "comes back changed");
	require(packed_len <= at_most, name, len, "shrinks too little");
	require(packed_len <= len + WRAPPER + STORED_HEADER * (len / BLOCK + 1), name, len,
		"is larger than if stored");
	deflate_zlib(bytes_of(plain, len), &out);
	require(bytes_equal(bytes_of(out.data, packed_len),
			    bytes_after(buffer_bytes(&out), packed_len)),
		name, len, "differs when appended");
	buffer_free(&out);
	free(plain);
	free(back);
}

static unsigned char data[LARGE];

static void fill_random(size_t len, unsigned values)
{
	for (size_t i = 0; i < len; i++)
		data[i] = (unsigned char)(next_random() % values);
}

static void test_small(void)
{
	/* Fixed codes: 3 bits of header, 8 for each of these literals, and 7 to end. */
	check("empty", "", 0, WRAPPER + 2);
	check("text", "abcdefgh", 8, WRAPPER + 8 + 2);
	for (size_t len = 1; len < 600; len++) {
		fill_random(len, 1u << next_random() % 9);
		check("small", data, len, SIZE_MAX);
	}
}

/* Matches that chance offers cost something, but under a bit for each byte. */
static void test_noise(void)
{
	for (unsigned bits = 1; bits <= 8; bits++) {
		fill_random(LARGE / 4, 1u << bits);
		check("noise", data, LARGE / 4, LARGE / 4 * (bits + 1) / 8);
	}
	for (size_t len = BLOCK - 2; len < BLOCK + 12; len++) {
		fill_random(len, 256);
		check("noise that fills a block", data, len, SIZE_MAX);
	}
}

/* After the first period, a longest match takes at most 26 bits; in a run, 2. */
static void test_periods(void)
{
	static const size_t periods[] = { 1, 2, 3, 7, 258, 259, 5000, WINDOW, WINDOW + 1 };

	for (size_t i = 0; i < COUNT_OF(periods); i++) {
		size_t period = periods[i], match_bits = period == 1 ? 2 : 26;

		fill_random(period, 256);
		for (size_t at = period; at < LARGE; at++)
			data[at] = data[at - period];
		check("period", data, LARGE,
		      period > WINDOW ? SIZE_MAX
				      : period + LARGE / MAX_MATCH * match_bits / 8 + 99);
	}
}

/* Stored blocks between coded ones start at any bit. */
static void test_mixture(void)
{
	fill_random(LARGE, 256);
	for (size_t at = 0; at < LARGE; at += LARGE / 5)
		memset(data + at, 'x', LARGE / 50);
	check("mixture", data, LARGE, LARGE - LARGE / 11);
}

/* A name is three choices among 16 words, each at worst one match of under three bytes. */
static void test_names(void)
{
	enum { NAMES = 3000, WORD = 20 };
	struct buffer names = { 0 };

	fill_random(16 * WORD, 128);
	for (int i = 0; i < 3 * NAMES; i++) {
		if (i % 3 == 0)
			put_string(&names, "\n_ZN");
		put_bytes(&names, bytes_of(data + next_random() % 16 * WORD, WORD));
	}
	check("names", names.data, names.len, 16 * WORD + NAMES * 3 * 3);
	buffer_free(&names);
}

/* Numbers below 2^14 have 14 bits to tell in their two bytes. */
static void test_numbers(void)
{
	enum { NUMBERS = 30000 };
	struct buffer numbers = { 0 };

	for (int i = 0; i < NUMBERS; i++) {
		put_uleb(&numbers, next_random() % (1 << 14));
		put_zeros(&numbers, 6);
	}
	check("numbers", numbers.data, numbers.len, NUMBERS * 2 * 14 / 8);
	buffer_free(&numbers);
}

/* Fibonacci counts make the deepest tree: unlimited, it has a level for each symbol. */
static void test_length_limit(void)
{
	uint32_t counts[24] = { 1, 1 };
	struct prefix_code code;

	for (size_t i = 2; i < COUNT_OF(counts); i++)
		counts[i] = counts[i - 1] + counts[i - 2];
	for (unsigned limit = 5; limit <= MAX_CODE_BITS; limit++) {
		uint32_t filled = 0;

		huffman_choose_lengths(&code, counts, COUNT_OF(counts), limit);
		for (size_t i = 0; i < COUNT_OF(counts); i++) {
			require(code.lengths[i] <= limit, "code", limit, "has too long a word");
			filled += 1u << (limit - code.lengths[i]);
		}
		require(filled == 1u << limit, "code", limit, "is not complete");
	}
	/* For 1, 1, 2, 3 and 5, the best lengths are 4, 4, 3, 2, 1; within three, 3, 3, 2, 2, 2. */
	huffman_choose_lengths(&code, counts, 5, 4);
	require(huffman_cost(&code, counts, 5) == 25, "code", 4, "is not the cheapest");
	huffman_choose_lengths(&code, counts, 5, 3);
	require(huffman_cost(&code, counts, 5) == 26, "code", 3, "is not the cheapest");
}

int main(void)
{
	test_length_limit();
	test_small();
	test_noise();
	test_periods();
	test_mixture();
	test_names();
	test_numbers();
	return 0;
}
