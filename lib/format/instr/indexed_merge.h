/*
 * The fast way to add up large indexed files. They keep their functions in the order of their
 * hashes, so the same slice of each is added up in a profile small enough for the cache, and only
 * that sum is handed to the shared one.
 */
#ifndef FORMAT_INSTR_INDEXED_MERGE_H
#define FORMAT_INSTR_INDEXED_MERGE_H

#include "base/input.h"
#include "profile/profile.h"

struct weighted_input {
	struct input *in; /* mapped, or read whole */
	uint64_t weight;
};

/* Returns false, having added a part and reported nothing of use, if a file is damaged or unusual. */
bool indexed_merge(const struct weighted_input *inputs, size_t count, struct profile *profile,
		   unsigned threads);

#endif
