/* Binary search. It is inline so that the comparison can be. */
#ifndef BASE_SEARCH_H
#define BASE_SEARCH_H

#include <stdbool.h>
#include <stddef.h>

/* The position of the first item that is not before `key`, or `count`. The items are sorted. */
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
