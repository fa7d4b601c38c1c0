/* Finding the records of two profiles that count the same thing. A zeroed one is empty. */
#ifndef OPS_MATCHING_H
#define OPS_MATCHING_H

#include "ops/function_sum.h"
#include "profile/stacks.h"

struct match {
	enum record_type type;
	size_t length;
	uint64_t *counts[2]; /* of each side; zeros where it has none */
	enum part part;      /* as part_of says */
};

struct matching {
	struct name_table keys;
	ARRAY(struct match) matches;
	unsigned parts[2];     /* the set that each side has */
	uint64_t ignored_bits; /* of functions' hashes: set it from hash_bits_to_ignore */
	bool skips_samples;
	struct stack_table heap_stacks;
	struct name_table frame_names; /* for stacks_add, which gets only hashes: it stays empty */
	struct arena arena;
	struct buffer key; /* scratch */
	frame_list frames; /* scratch */
};

/* A record's counters; or its count and head; or the fields of its MIB. */
size_t matched_counts(const struct record *record, uint64_t spare[2], const uint64_t **counts);

/*
 * clang 22 clears the top four bits of front-end hashes. Those bits, if one of two profiles may
 * have lost them, so that it matches the same code under an earlier release; else 0.
 */
uint64_t hash_bits_to_ignore(const struct profile *a, const struct profile *b);

/* Add up one side's counts. */
void matching_add(struct matching *matching, int side, const struct profile *profile,
		  unsigned threads);

/* Null if no record like this one was added. */
struct match *matching_find(struct matching *matching, const struct record *record);
void matching_free(struct matching *matching);

#endif
