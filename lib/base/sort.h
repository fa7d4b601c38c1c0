/* Sorting numbers, and many strings that share long prefixes as mangled names do; searching. */
#ifndef BASE_SORT_H
#define BASE_SORT_H

#include "base/bytes.h"

struct sort_item {
	const unsigned char *text;
	uint32_t len;
	uint32_t id;   /* the caller's */
	uint64_t word; /* scratch: the part of the text that is being compared */
};

static inline struct sort_item sort_item(struct bytes text, size_t id)
{
	return (struct sort_item){ text.data, (uint32_t)text.len, (uint32_t)id, 0 };
}

/* Put the items in bytewise order; equal ones come in any order. */
void sort_strings(struct sort_item *items, size_t count, unsigned threads);

/* Only bring each item to its side of each of the positions in `cuts`, which is much less work. */
void partition_strings(struct sort_item *items, size_t count, const size_t *cuts, size_t cut_count);

/* Ascending. */
void sort_numbers(uint64_t *numbers, size_t count);

/* The position of the first sorted item that is not before `key`, or `count`. Inline for speed. */
static inline size_t lower_bound(const void *items, size_t count, size_t size, const void *key,
				 bool (*is_before)(const void *item, const void *key))
{
	size_t low = 0;

	for (size_t high = count; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (is_before((const char *)items + middle * size, key))
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

#endif
