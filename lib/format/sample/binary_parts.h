/* The pieces that raw, compact and extensible files are made of. */
#ifndef FORMAT_SAMPLE_BINARY_PARTS_H
#define FORMAT_SAMPLE_BINARY_PARTS_H

#include "base/cursor.h"
#include "base/keyset.h"
#include "format/sample/binary.h"
#include "format/sample/outline.h"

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
	bool has_attributes;
	uint64_t listed_offsets; /* a digest of the latest table of offsets */
	size_t function_count;
	/* For finding the nodes of the latest function that its metadata speaks of. */
	size_t search_steps;
	struct keyset inlined;
	ARRAY(size_t) inlined_at;

	entry_list entries;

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

/* Read a function and pass it to the sink. Gives its key's number. */
int read_sample_function(struct binary_reader *r, struct cursor *c, size_t *key);

/* A number of things, each of which takes at least `smallest` of the bytes that are left. */
static inline size_t read_count(struct cursor *c, size_t smallest, const char *field)
{
	return cursor_count(c, cursor_uleb(c, field), smallest, field);
}

static inline size_t key_count(const struct binary_reader *r)
{
	return r->has_contexts ? r->contexts.count : r->name_count;
}

#endif
