/* Sorting numbers, and many strings that share long prefixes, as mangled names do. */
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

#endif
