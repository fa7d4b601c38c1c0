/* Changing the layout of a sample profile, with llvm-profdata's results. */
#ifndef OPS_RESHAPE_H
#define OPS_RESHAPE_H

#include "profile/profile.h"
#include "profile/summary.h"

enum layout_change { KEEP_LAYOUT, FLATTEN, NEST };

struct reshaping {
	bool trim_cold, merge_cold;
	uint32_t cold_depth;          /* the frames that a merged context keeps; at least 1 */
	const struct threshold *cold; /* null for the default; its share is at most COLD_SHARE */
	bool counts_contexts;         /* as in struct sample_view */
	enum layout_change layout;
	bool keeps_bases; /* a nested context also adds to its own function */
};

/* Change a finished profile: first its cold contexts, then its layout. */
int reshape(struct profile *profile, const struct reshaping *how, struct report *report);

/* Note the inlined copies that their own functions repeat. `counter` is a subject and its verb. */
void note_copies(const struct sample_store *store, const char *counter, struct report *report);

#endif
