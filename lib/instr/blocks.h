/* The pieces that raw and indexed files share: names, value profiles and binary ids. */
#ifndef INSTR_BLOCKS_H
#define INSTR_BLOCKS_H

#include "base/cursor.h"
#include "model/name_table.h"
#include "model/value.h"

/* Reads a section of names, one chunk at a time. Zero it, then set `cursor`. */
struct name_chunks {
	struct cursor cursor;
	/* The names of the latest chunk. */
	ARRAY(struct bytes) texts;
	ARRAY(uint64_t) hashes;
	struct buffer inflated;
};

/* Returns 1, 0 after the last chunk, or -1. */
int name_chunks_next(struct name_chunks *chunks, const struct input *in);
void name_chunks_free(struct name_chunks *chunks);

/* Add all the names of a section to a table. */
int read_name_chunks(struct cursor section, const struct input *in, struct name_table *names);

/* Give each name of a table to `sink` as a vtname. */
int put_vtable_names(const struct name_table *names, struct sink *sink, struct report *report);

/* One uncompressed chunk, or nothing if there are no names. */
void put_name_chunk(struct buffer *out, const struct bytes *texts, size_t count);

/* Gives the block's numbers of sites, and appends its values unless `values` is null. */
int read_value_block(struct cursor *c, const struct input *in, uint16_t sites[VALUE_KINDS],
		     value_list *values);

/* A site holds no more values; the rest of a longer one is left out. */
enum { MOST_VALUES = 255 };

/* The values of one function, in the order of sort_values, and all within `sites`. */
struct site_values {
	uint16_t sites[VALUE_KINDS];
	const struct value *values;
	size_t count;
};

/* Take the values of `site` off the front of *rest. Returns how many of them a file can hold. */
size_t take_site(struct site_values *rest, int kind, unsigned site, const struct value **values);

size_t value_block_size(struct site_values block);
void put_value_block(struct buffer *out, struct site_values block);

/* Give each id of the section to `sink`; with a null sink, only check them. */
int read_build_ids(struct cursor section, const struct input *in, struct sink *sink);

#endif
