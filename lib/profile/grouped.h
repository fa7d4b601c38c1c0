/* Merging a stream that is grouped by name, in the memory of one group. */
#ifndef PROFILE_GROUPED_H
#define PROFILE_GROUPED_H

#include "profile/profile.h"

struct grouped_merge {
	struct sink sink;
	struct sink *next;
	struct profile group;
	struct buffer subject, scratch; /* spellings: of the group's name, and of a record's */
	const struct input_pos *place;
};

/* `place` is kept up to date by whoever reads the stream. */
void grouped_init(struct grouped_merge *merge, const struct input_pos *place, struct sink *next);

/* Pass the last group on. */
int grouped_finish(struct grouped_merge *merge, struct report *report);
void grouped_free(struct grouped_merge *merge);

#endif
