/* Building and writing the prefix codes of deflate, for alphabets of up to LITLEN_SYMBOLS. */
#ifndef BASE_HUFFMAN_H
#define BASE_HUFFMAN_H

#include "base/deflate_format.h"

struct prefix_code {
	unsigned char lengths[LITLEN_SYMBOLS]; /* 0 for a symbol without a code */
	uint16_t words[LITLEN_SYMBOLS];        /* first bit lowest */
};

/*
 * Set the lengths to those of a cheapest code with no word over max_bits. The code is complete,
 * as some decoders demand, so at least two symbols get a word even if fewer occur.
 */
void huffman_choose_lengths(struct prefix_code *code, const uint32_t *counts, unsigned symbols,
			    unsigned max_bits);

/* Set the words to the canonical ones for the lengths. */
void huffman_assign_words(struct prefix_code *code, unsigned symbols);

/* The bits that the counted symbols take. */
uint32_t huffman_cost(const struct prefix_code *code, const uint32_t *counts, unsigned symbols);

/* The caller reserves the space, with eight bytes to spare. */
struct bit_writer {
	unsigned char *next;
	uint64_t bits; /* not yet a whole byte; already stored at `next` */
	unsigned count;
};

static inline void put_bits(struct bit_writer *w, uint32_t value, unsigned count)
{
	w->bits |= (uint64_t)value << w->count;
	w->count += count;
	store_le64(w->next, w->bits);
	w->next += w->count / 8;
	w->bits >>= w->count & ~7u;
	w->count %= 8;
}

/* A symbol and the bits that follow its code. */
struct coded {
	uint16_t symbol, extra, extra_bits;
};

static inline struct coded coded(unsigned symbol, unsigned extra, unsigned extra_bits)
{
	return (struct coded){ (uint16_t)symbol, (uint16_t)extra, (uint16_t)extra_bits };
}

static inline void put_coded(struct bit_writer *w, const struct prefix_code *code, struct coded c)
{
	unsigned bits = code->lengths[c.symbol];

	put_bits(w, code->words[c.symbol] | (uint32_t)c.extra << bits, bits + c.extra_bits);
}

#endif
