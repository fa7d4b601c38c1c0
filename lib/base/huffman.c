#include "base/huffman.h"

#include "base/sort.h"

enum { SYMBOL_BITS = 16, MAX_ITEMS = 2 * LITLEN_SYMBOLS };

/* A leaf is a count above its symbol: no two tie, so every host sorts them alike. */
static unsigned sorted_leaves(uint64_t *leaves, const uint32_t *counts, unsigned symbols)
{
	unsigned used = 0;

	for (unsigned symbol = 0; symbol < symbols; symbol++)
		if (counts[symbol] > 0)
			leaves[used++] = (uint64_t)counts[symbol] << SYMBOL_BITS | symbol;
	for (unsigned symbol = 0; used < 2; symbol++)
		if (counts[symbol] == 0)
			leaves[used++] = symbol;
	sort_numbers(leaves, used);
	return used;
}

/* The items at one depth of the tree, lightest first. */
struct level {
	uint64_t weights[MAX_ITEMS];
	unsigned count;
};

/* Merge the leaves with the deeper level's items taken in pairs, noting which is which. */
static void merge_level(struct level *level, bool *is_leaf, const struct level *deeper,
			const uint64_t *leaves, unsigned used)
{
	unsigned leaf = 0, paired = 0, count = 0;

	for (; leaf < used || paired + 1 < deeper->count; count++) {
		uint64_t pair = paired + 1 < deeper->count
					? deeper->weights[paired] + deeper->weights[paired + 1]
					: UINT64_MAX;

		is_leaf[count] = leaf < used && leaves[leaf] >> SYMBOL_BITS <= pair;
		if (is_leaf[count]) {
			level->weights[count] = leaves[leaf++] >> SYMBOL_BITS;
		} else {
			level->weights[count] = pair;
			paired += 2;
		}
	}
	level->count = count;
}

/*
 * Larmore and Hirschberg's package-merge: take the lightest 2n - 2 items of the top level and
 * unpack the pairs among them, level by level. A symbol's length is how often it was taken.
 */
void huffman_choose_lengths(struct prefix_code *code, const uint32_t *counts, unsigned symbols,
			    unsigned max_bits)
{
	uint64_t leaves[LITLEN_SYMBOLS];
	bool is_leaf[MAX_CODE_BITS][MAX_ITEMS] = { 0 };
	struct level levels[2];
	unsigned used = sorted_leaves(leaves, counts, symbols);

	levels[max_bits % 2].count = 0;
	for (unsigned depth = max_bits; depth-- > 0;)
		merge_level(&levels[depth % 2], is_leaf[depth], &levels[(depth + 1) % 2], leaves,
			    used);
	memset(code->lengths, 0, symbols);
	for (unsigned depth = 0, taken = 2 * used - 2; depth < max_bits; depth++) {
		unsigned leaves_taken = 0;

		for (unsigned i = 0; i < taken; i++)
			leaves_taken += is_leaf[depth][i];
		for (unsigned i = 0; i < leaves_taken; i++)
			code->lengths[leaves[i] % (1 << SYMBOL_BITS)]++;
		taken = 2 * (taken - leaves_taken);
	}
}

void huffman_assign_words(struct prefix_code *code, unsigned symbols)
{
	unsigned with_length[MAX_CODE_BITS + 1] = { 0 }, next[MAX_CODE_BITS + 1] = { 0 };

	for (unsigned symbol = 0; symbol < symbols; symbol++)
		if (code->lengths[symbol] > 0)
			with_length[code->lengths[symbol]]++;
	for (unsigned bits = 1; bits < MAX_CODE_BITS; bits++)
		next[bits + 1] = 2 * (next[bits] + with_length[bits]);
	for (unsigned symbol = 0; symbol < symbols; symbol++) {
		unsigned bits = code->lengths[symbol];

		if (bits > 0)
			code->words[symbol] = (uint16_t)reverse_code(next[bits]++, bits);
	}
}

uint32_t huffman_cost(const struct prefix_code *code, const uint32_t *counts, unsigned symbols)
{
	uint32_t bits = 0;

	for (unsigned symbol = 0; symbol < symbols; symbol++)
		bits += counts[symbol] * code->lengths[symbol];
	return bits;
}
