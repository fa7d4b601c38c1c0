/*
 * Reading LLVM's on-disk chained hash table: the items, bucket after bucket, then an array of
 * the buckets' offsets. Walking it also proves that a lookup would find every item.
 */
#ifndef ONDISK_TABLE_READ_H
#define ONDISK_TABLE_READ_H

#include "base/cursor.h"

struct table_item {
	size_t offset;
	uint64_t hash;
	struct bytes key;
	struct cursor data;
};

/* A copy of an opened table is a second walk over it. */
struct table_reader {
	const struct input *in;
	size_t fixed_key_len; /* 0 if each item gives its own */
	struct cursor items;
	struct bytes buckets; /* empty if it was lost */
	uint64_t items_left, buckets_seen, bucket;
	unsigned left_in_bucket;
};

/*
 * `items` stands at the first bucket, and reaches to the end of the file. If this fails, the
 * walk still gives the items that are there, for salvage.
 */
int table_open(struct table_reader *table, const struct input *in, struct cursor items,
	       uint64_t table_offset, size_t fixed_key_len);

/* Returns 1, 0 after the last item, or -1. */
int table_next(struct table_reader *table, struct table_item *item);

/* Look a hash up, as a compiler would. */
bool table_find(const struct table_reader *table, uint64_t hash, struct table_item *item);

#endif
