/* LLVM's lists of names: chunks, compressed or not, of names with a byte between them. */
#ifndef FORMAT_ONDISK_NAME_CHUNKS_H
#define FORMAT_ONDISK_NAME_CHUNKS_H

#include "base/cursor.h"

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

/* Go past a chunk without looking into it. If there is no whole one, that is the cursor's failure. */
void name_chunks_skip(struct cursor *c);
void name_chunks_free(struct name_chunks *chunks);

/*
 * A 64-bit size, then one uncompressed chunk unless there are no names, then padding. Fails if a
 * name would not be read back; `what` says what it is the name of.
 */
int put_name_section(struct buffer *out, const struct bytes *texts, size_t count, const char *what,
		     struct report *report);

#endif
