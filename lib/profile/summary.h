/* The distribution of a profile's counts, from which compilers take what is hot and cold. */
#ifndef PROFILE_SUMMARY_H
#define PROFILE_SUMMARY_H

#include "base/bytes.h"
#include "base/memory.h"

#define NO_CUTOFFS "the summary has no cutoffs, which crashes clang; prof-encode repairs it"

enum { CUTOFFS = 16, CUTOFF_SCALE = 1000000, SMALL_COUNTS = 2048 };

/* The shares that compilers take for hot and cold, and their positions among the default cutoffs. */
enum { HOT_SHARE = 990000, COLD_SHARE = 999999, HOT_CUTOFF = 11, COLD_CUTOFF = CUTOFFS - 1 };

/* The largest `counts` counts, none below `least`, make up share / CUTOFF_SCALE of the total. */
struct cutoff {
	uint64_t share, least, counts;
};

/* A zeroed summary is empty. The total wraps, as LLVM's does. */
struct summary {
	uint64_t total, largest, counts;
	uint64_t small[SMALL_COUNTS]; /* how often each small count occurs */
	ARRAY(uint64_t) large;
};

static inline void summary_add(struct summary *summary, uint64_t count)
{
	summary->total += count;
	summary->counts++;
	if (count > summary->largest)
		summary->largest = count;
	if (count >= SMALL_COUNTS)
		ARRAY_PUSH(summary->large, count);
	else if (count) /* no share of the total reaches the zeros */
		summary->small[count]++;
}

void summary_add_all(struct summary *summary, const struct summary *other);

/* Those of the cutoffs that LLVM stores. */
extern const uint32_t default_shares[CUTOFFS];

/* `shares` ascend. */
void summary_cutoffs_at(struct summary *summary, const uint32_t *shares, size_t count,
			struct cutoff *cutoffs);

static inline void summary_cutoffs(struct summary *summary, struct cutoff cutoffs[CUTOFFS])
{
	summary_cutoffs_at(summary, default_shares, CUTOFFS, cutoffs);
}

/* Where hot or cold begins: at the first cutoff that has this share, or else at a fixed count. */
struct threshold {
	uint64_t share, count;
	bool is_fixed;
};

/* Returns false, and leaves *least alone, if no cutoff has a large enough share. */
bool apply_threshold(struct threshold threshold, const struct cutoff *cutoffs, size_t count,
		     uint64_t *least);

void summary_free(struct summary *summary);

/* A function's first counter is told from its others. */
struct counter_summary {
	struct summary counts;
	uint64_t functions, largest_first, largest_other;
};

/* Add a function, which has at least one counter. */
void counter_summary_add(struct counter_summary *summary, const uint64_t *counters, size_t count);

/* Add all that `part` has seen, and free it. */
void counter_summary_take(struct counter_summary *summary, struct counter_summary *part);

#endif
