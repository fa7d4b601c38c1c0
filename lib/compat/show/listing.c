#include "compat/show/listing.h"

#include <inttypes.h>

/* The digits are those of single precision. Each step is stored, which rounds it on any host. */
void put_detailed_summary(struct buffer *out, const struct cutoff *cutoffs, size_t count,
			  uint64_t blocks)
{
	put_string(out, "Detailed summary:\n");
	for (const struct cutoff *cutoff = cutoffs; cutoff < cutoffs + count; cutoff++) {
		float hundredfold = 100 * (float)cutoff->counts;
		float of_blocks = blocks ? hundredfold / (float)blocks : 0;
		float share = (float)cutoff->share / (float)CUTOFF_SCALE;
		float of_total = share * 100;

		put_format(out,
			   "%" PRIu64 " blocks (%.2f%%) with count >= %" PRIu64
			   " account for %.6g%% of the total counts.\n",
			   cutoff->counts, (double)of_blocks, cutoff->least, (double)of_total);
	}
}
