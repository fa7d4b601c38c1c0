/*
 * A finished sample profile as a compiler would get it: one whole tree for each function.
 * Of several checksums one is chosen, and what lines only implied is made.
 */
#ifndef PROFILE_SAMPLE_VIEW_H
#define PROFILE_SAMPLE_VIEW_H

#include "profile/samples.h"
#include "profile/summary.h"

struct sample_top {
	struct sample_key key;
	const struct sample_entry *tree;
	size_t size; /* of the tree, for fetching it */
};

static inline void prefetch_top(const struct sample_top *top)
{
	prefetch_tree(top->tree, top->size);
}

struct sample_view {
	ARRAY(struct sample_top) tops; /* in the order of the store's functions */
	struct sample_traits traits;   /* of all nodes together */
	bool counts_contexts;          /* its summary does not add up those of a function first */
	uint32_t last_offset;          /* no location has a greater one */
	unsigned threads;              /* for passes over all the trees */
	struct arena arena;
};

/* Threads take the functions of such a pass in shares. */
enum { FUNCTIONS_IN_SHARE = 256 };

static inline size_t shares_of(size_t functions)
{
	return (functions + FUNCTIONS_IN_SHARE - 1) / FUNCTIONS_IN_SHARE;
}

#define EACH_IN_SHARE(i, share, functions)                                                         \
	for (size_t i = (share) * FUNCTIONS_IN_SHARE;                                              \
	     i < (functions) && i / FUNCTIONS_IN_SHARE == (share); i++)

/* Warns of each such choice. The store must outlive the view. */
struct sample_view view_samples(const struct sample_store *store, const struct name_table *names,
				unsigned threads, struct report *report);
void sample_view_free(struct sample_view *view);

struct sample_summary {
	uint64_t total, largest, largest_head, counts, functions;
	struct cutoff cutoffs[CUTOFFS];
};

/* From release 15, LLVM does not count inlined copies that are also in their own function. */
struct sample_summary summarise_samples(const struct sample_view *view, bool counts_copies);

/* Add a tree under another key, as a new node does in LLVM: without its attributes. */
void add_as_new(struct sample_store *store, struct sample_key key, const struct sample_entry *tree);

#endif
