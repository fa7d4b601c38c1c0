/* Warming the functions that a counter profile missed, but a sample profile saw running. */
#ifndef OPS_SUPPLEMENT_H
#define OPS_SUPPLEMENT_H

#include "profile/profile.h"

struct supplementing {
	/* A function with more than this share of zero counters is marked, not scaled. */
	struct fraction zero_share;
	uint64_t least_counters; /* a function with fewer is left alone */
	uint64_t cold_count;     /* as is one with a larger count; 0: from the summary */
	bool counts_contexts;    /* as in struct sample_view */
};

#define DEFAULT_SUPPLEMENTING { .zero_share = { 7, 10 }, .least_counters = 10 }

/* Both are finished, and `counters` stays so. Fails if either is of the wrong kind. */
int supplement(struct profile *counters, const struct profile *samples,
	       const struct supplementing *how, struct report *report);

#endif
