/*
 * Writing LLVM's on-disk chained hash table. It is laid out first, so that its offsets are
 * known before a byte is written and nothing needs to seek.
 */
#ifndef ONDISK_TABLE_WRITE_H
#define ONDISK_TABLE_WRITE_H

#include "base/output.h"

struct table_entry {
	uint64_t hash;
	uint64_t size; /* of the key and the data */
	uint32_t key_len;
	uint32_t id; /* the caller's */
};

struct table_writer {
	/* Set by the caller. Given in the order that LLVM adds them, the entries get its bytes. */
	ARRAY(struct table_entry) entries;
	bool omit_key_len;

	/* Set by table_lay_out, which also puts the entries in the order of the file. */
	size_t bucket_count;
	uint64_t start, table_offset, end;
};

/* Plan the table at file offset `start`. Fails if a bucket would overflow. */
int table_lay_out(struct table_writer *table, uint64_t start, struct report *report);

/* `put_entry` appends the key and the data. The entries follow each other in memory. */
void table_write(const struct table_writer *table, struct output *out,
		 void (*put_entry)(struct buffer *, const struct table_entry *, void *context),
		 void *context);

void table_writer_free(struct table_writer *table);

#endif
