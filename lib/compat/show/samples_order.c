#include "compat/show/samples_order.h"

#include "base/memory.h"

/* The table takes the next size when it has as many items as buckets. */
static const uint32_t bucket_counts[] = { 13,      29,       59,       127,     257,     541,
					  1109,    2357,     5087,     10273,   20753,   42043,
					  85229,   172933,   351061,   712697,  1447153, 2938679,
					  5967347, 12117689, 24607243, 49969847 };

/*
 * Turn `items` from the order in which they enter a table to that of a walk. Within a bucket the
 * latest item comes first, and among the buckets the one whose first use was latest.
 */
static void pass_through_table(size_t *items, size_t count, const uint64_t *hashes, size_t buckets)
{
	size_t *sizes = allocate_zeroed(buckets, sizeof *sizes);
	size_t *ends = allocate_zeroed(buckets, sizeof *ends);
	size_t *walk = allocate(count, sizeof *walk);
	size_t unclaimed = count;

	for (size_t i = 0; i < count; i++)
		sizes[hashes[items[i]] % buckets]++;
	for (size_t i = 0; i < count; i++) {
		size_t bucket = (size_t)(hashes[items[i]] % buckets);

		if (sizes[bucket]) {
			ends[bucket] = unclaimed;
			unclaimed -= sizes[bucket];
			sizes[bucket] = 0;
		}
		walk[--ends[bucket]] = items[i];
	}
	memcpy(items, walk, count * sizeof *items);
	free(walk);
	free(ends);
	free(sizes);
}

/* A table that grows takes the items of the smaller one in the order of a walk. */
size_t *hash_table_positions(const uint64_t *hashes, size_t count)
{
	size_t *items = allocate(count, sizeof *items);
	size_t *positions = allocate(count, sizeof *positions);

	for (size_t i = 0; i < count; i++)
		items[i] = i;
	for (size_t size = 0, held = 0; held < count && size < COUNT_OF(bucket_counts); size++) {
		held = count < bucket_counts[size] ? count : bucket_counts[size];
		pass_through_table(items, held, hashes, bucket_counts[size]);
	}
	for (size_t i = 0; i < count; i++)
		positions[items[i]] = i;
	free(items);
	return positions;
}
