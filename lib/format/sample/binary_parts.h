/* The pieces that raw, compact and extensible files are made of. */
#ifndef FORMAT_SAMPLE_BINARY_PARTS_H
#define FORMAT_SAMPLE_BINARY_PARTS_H

#include <stdatomic.h>

#include "base/cursor.h"
#include "base/keyset.h"
#include "format/reading.h"
#include "format/sample/binary.h"
#include "format/sample/outline.h"

/* Of a key's metadata. A piece that may yet be discarded marks it with TAKEN plus its number. */
enum { UNTAKEN, TAKEN };

struct binary_reader {
	struct input *in;
	struct sink *sink;
	struct sample_outline *outline;
	struct sample_traits traits;
	struct name_table table; /* first the file's names, by number and not indexed */
	size_t name_count;
	ARRAY(struct sample_key) contexts; /* what keys stand for, if they are not just names */
	bool has_contexts;
	/* An extensible file's metadata, and for each key where its entry starts, plus 1. */
	struct cursor metadata;
	size_t *metadata_at;
	atomic_size_t *metadata_taker; /* for each key */
	size_t piece;                  /* from 1, in a copy that reads one; else 0 */
	bool has_attributes;
	uint64_t listed_offsets; /* a digest of the latest table of offsets */
	struct cursor offsets;   /* its entries */
	const struct reading *reading;
	size_t function_count;
	/* For finding the nodes of the latest function that its metadata speaks of. */
	size_t search_steps;
	struct keyset inlined;
	ARRAY(size_t) inlined_at;

	entry_list entries;
	size_t root; /* where the latest function starts in them */

	struct arena arena;
};

enum name_form { NAMES_AS_TEXT, NAMES_AS_ULEB, NAMES_AS_WORDS };

/* These check the cursor themselves. */
int read_sample_summary(struct binary_reader *r, struct cursor *c);
int read_sample_names(struct binary_reader *r, struct cursor *c, size_t count, enum name_form form);
int read_sample_symbols(struct binary_reader *r, struct cursor *c);
int read_name_index(struct binary_reader *r, struct cursor *c, name_id *name);
int read_location(struct binary_reader *r, struct cursor *c, uint64_t *location);
int index_metadata(struct binary_reader *r);

/* Append a function's tree to r->entries. Gives its key's number. */
int read_sample_tree(struct binary_reader *r, struct cursor *c, size_t *key);

/* Read a function and pass it to the sink. Gives its key's number. */
int read_sample_function(struct binary_reader *r, struct cursor *c, size_t *key);

/* For a number that is nearly always below 128: what follows it need not wait for its length. */
static inline uint64_t read_small(struct cursor *c, const char *field)
{
	if (c->pos < c->end && !c->missing && c->data[c->pos] < 0x80)
		return c->data[c->pos++];
	return cursor_long_uleb(c, field);
}

/* A number of things, each of which takes at least `smallest` of the bytes that are left. */
static inline size_t read_count(struct cursor *c, size_t smallest, const char *field)
{
	return cursor_count(c, read_small(c, field), smallest, field);
}

static inline size_t key_count(const struct binary_reader *r)
{
	return r->has_contexts ? r->contexts.count : r->name_count;
}

static inline struct sample_key key_at(const struct binary_reader *r, size_t number)
{
	return r->has_contexts ? r->contexts.items[number]
			       : (struct sample_key){ .name = (name_id)number };
}

/* A digest of where the functions are, in any order, is the sum of these. */
static inline uint64_t offset_digest(uint64_t key, uint64_t offset)
{
	return hash_pair(hash_pair(hash_pair(key + 1, 0), offset), 0);
}

#endif
