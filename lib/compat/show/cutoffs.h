/* The part of show --detailed-summary that counters and samples have in common. */
#ifndef COMPAT_SHOW_CUTOFFS_H
#define COMPAT_SHOW_CUTOFFS_H

#include "base/buffer.h"
#include "profile/summary.h"

/* `blocks` is the number of counts in the whole profile. */
void put_detailed_summary(struct buffer *out, const struct cutoff *cutoffs, size_t count,
			  uint64_t blocks);

#endif
