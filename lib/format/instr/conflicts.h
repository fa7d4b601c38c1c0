/* Functions with one name and hash, but different numbers of counters or sizes of bitmaps. */
#ifndef FORMAT_INSTR_CONFLICTS_H
#define FORMAT_INSTR_CONFLICTS_H

#include "profile/profile.h"

uint64_t array_sum(const struct counter_array *array);

/* The array with the largest sum, then the longest. `func` has at least one. */
const struct counter_array *best_array(const struct func *func);

static inline const struct attachment *attachments_of(const struct func *func)
{
	return func->extras ? func->extras->attachments : NULL;
}

/* Does the attachment's length agree with the number of counters? */
bool attachment_fits(const struct attachment *attachment, const struct counter_array *array);

/* Must a file leave out some of it? `func` has at least one array. */
bool has_conflict(const struct func *func);

#endif
