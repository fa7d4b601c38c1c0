/* Choosing few of some sets of numbers, so that they still have all of certain numbers. */
#ifndef COVERAGE_SET_COVER_H
#define COVERAGE_SET_COVER_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

/* A bit for each number, as far as the highest. A zeroed one is empty. */
typedef ARRAY(uint64_t) bitset;

static inline void bitset_add(bitset *set, size_t number)
{
	ARRAY_EXTEND(*set, number / 64 + 1);
	set->items[number / 64] |= (uint64_t)1 << number % 64;
}

static inline uint64_t bitset_word(const bitset *set, size_t word)
{
	return word < set->count ? set->items[word] : 0;
}

static inline bool bitset_has(const bitset *set, size_t number)
{
	return bitset_word(set, number / 64) >> number % 64 & 1;
}

static inline void bitset_remove(bitset *set, size_t number)
{
	if (number / 64 < set->count)
		set->items[number / 64] &= ~((uint64_t)1 << number % 64);
}

static inline bool bitset_is_empty(const bitset *set)
{
	for (size_t i = 0; i < set->count; i++)
		if (set->items[i])
			return false;
	return true;
}

/* Only the words of a bitset that are not zero. A zeroed one is empty. */
struct sparse_set {
	size_t count;
	uint32_t *positions;
	uint64_t *words;
};

struct sparse_set sparse_set_of(const bitset *set);
void sparse_set_free(struct sparse_set *set);

/*
 * Set `chosen` for sets that together have every `wanted` number that any has, and of which none
 * can be spared. The set that adds most is taken first, and of equals the earliest.
 */
void choose_cover(const struct sparse_set *sets, size_t count, const bitset *wanted, bool *chosen);

#endif
