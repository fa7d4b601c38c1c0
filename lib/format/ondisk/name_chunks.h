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
void name_chunks_free(struct name_chunks *chunks);

/* Fails if the name would not come back from a chunk. `what` says what it is the name of. */
int check_chunk_name(struct bytes text, const char *what, struct report *report);

/* One uncompressed chunk, or nothing if there are no names. */
void put_name_chunk(struct buffer *out, const struct bytes *texts, size_t count);

#endif
