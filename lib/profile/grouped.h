/* Merging a stream that is grouped by name, in the memory of one group. */
#ifndef PROFILE_GROUPED_H
#define PROFILE_GROUPED_H

#include "profile/profile.h"

struct grouped_merge {
	struct sink sink;
	struct sink *next;
	struct profile *group;
	struct sink *adder;             /* open while a group is being added */
	struct buffer subject, scratch; /* spellings: of the group's name, and of a record's */
	size_t partly_cold;             /* as in struct heap_store, of all groups so far */
};

struct grouped_merge grouped_merge(bool sums_heap, struct sink *next);

/* Pass the last group on. */
int grouped_finish(struct grouped_merge *merge, struct report *report);
void grouped_free(struct grouped_merge *merge);

#endif
