/* What changed between two finished profiles. */
#ifndef OPS_DIFF_H
#define OPS_DIFF_H

#include "merge/profile.h"

/* From 0 to 1. For counters and for samples it is the figure of llvm-profdata overlap. */
double similarity(const struct profile both[2], unsigned threads);

enum change_kind { CHANGE_ADDED, CHANGE_REMOVED, CHANGE_REHASHED, CHANGE_GAINED, CHANGE_LOST };

struct change {
	enum change_kind kind;
	struct name name;
	double shares[2];   /* of all counts, on each side */
	uint64_t structure; /* a digest of what a new name would leave the same */
};

typedef ARRAY(struct change) change_list;

/* The largest first. The names are borrowed from the profiles. */
change_list list_changes(const struct profile both[2], unsigned threads);

/* Append "OLD NEW" for each removed function that is plainly one of the added ones. */
void put_renames(struct buffer *out, const change_list *changes);

#endif
