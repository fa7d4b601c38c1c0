/*
 * Reading LLVM's on-disk chained hash table: the items, bucket after bucket, then an array of
 * the buckets' offsets. Walking it also proves that a lookup would find every item.
 */
#ifndef FORMAT_ONDISK_TABLE_READ_H
#define FORMAT_ONDISK_TABLE_READ_H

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
	uint64_t table_offset, bucket_count;
	uint64_t first_bucket, first_offset; /* where a window's buckets and items start */
	uint64_t used_buckets; /* in a window, which ends with them; else UINT64_MAX */
	uint64_t items_left, buckets_seen, bucket;
	unsigned left_in_bucket;
};

/*
 * `items` stands at the first bucket, and reaches to the end of the file. If this fails, the
 * walk still gives the items that are there, for salvage.
 */
int table_open(struct table_reader *table, const struct input *in, struct cursor items,
	       uint64_t table_offset, size_t fixed_key_len);

/* Holds a part of a table. A zeroed window is empty. */
struct table_window {
	struct buffer buckets, items;
};

/*
 * Read `count` buckets of an opened table from the file, and start a walk over just those.
 * Offsets in its messages are of no use.
 */
int table_open_window(struct table_reader *walk, const struct table_reader *table,
		      const struct input *in, uint64_t first, size_t count,
		      struct table_window *window);
void table_window_free(struct table_window *window);

/* Returns 1, 0 after the last item, or -1. */
int table_next(struct table_reader *table, struct table_item *item);

/* Look a hash up, as a compiler would. */
bool table_find(const struct table_reader *table, uint64_t hash, struct table_item *item);

#endif
