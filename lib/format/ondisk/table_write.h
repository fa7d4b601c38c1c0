/*
 * Writing LLVM's on-disk chained hash table. It is laid out first, so that its offsets are
 * known before a byte is written and nothing needs to seek.
 */
#ifndef FORMAT_ONDISK_TABLE_WRITE_H
#define FORMAT_ONDISK_TABLE_WRITE_H

#include "base/output.h"

struct table_entry {
	uint64_t hash;
	uint64_t size; /* of the key and the data */
	uint32_t id;   /* the caller's */
	uint8_t age;   /* scratch: how often LLVM's table grows after it has taken this entry */
};

enum { PREFETCHED_ENTRIES = 64 };

struct table_writer {
	/* Set by the caller. */
	ARRAY(struct table_entry) entries;
	/*
	 * LLVM's bytes depend on the order in which it adds the entries: that of their keys or, if
	 * this is null and each key is its hash, that in which they are given.
	 */
	struct bytes (*key_of)(const struct table_entry *entry, const void *context);
	/* Appends the data; called on several threads. */
	void (*put_data)(struct buffer *out, const struct table_entry *entry, const void *context);
	/* Start fetching what those two need for at most PREFETCHED_ENTRIES entries; or null. */
	void (*prefetch)(const struct table_entry *entries, size_t count, const void *context);
	const void *context;
	bool omit_key_len;

	/* Set by table_lay_out, which also puts the entries in the order of the file. */
	size_t bucket_count, padding;
	bool overflows;
	uint64_t start, table_offset, end;
};

/* Most of the work of table_lay_out, for a caller who does not know the offset yet. */
void table_order(struct table_writer *table, unsigned threads);

/* Plan the table at file offset `start`. Fails if a bucket would overflow. */
int table_lay_out(struct table_writer *table, uint64_t start, struct report *report);
void table_write(const struct table_writer *table, struct output *out, unsigned threads);

void table_writer_free(struct table_writer *table);

#endif
