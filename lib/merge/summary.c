#include "merge/summary.h"

#include "base/number.h"
#include "base/sort.h"

static const uint32_t shares[CUTOFFS] = { 10000,  100000, 200000, 300000, 400000, 500000,
					  600000, 700000, 800000, 900000, 950000, 990000,
					  999000, 999900, 999990, 999999 };

/* The distinct counts, from the largest down. */
struct descent {
	const struct summary *summary;
	size_t large_left, small_left;
};

/* Returns how often the next count occurs, or 0 after the last. */
static uint64_t descend(struct descent *d, uint64_t *count)
{
	const uint64_t *large = d->summary->large.items;
	uint64_t times = 0;

	if (d->large_left) {
		*count = large[d->large_left - 1];
		for (; d->large_left && large[d->large_left - 1] == *count; d->large_left--)
			times++;
	}
	while (!times && d->small_left) {
		*count = --d->small_left;
		times = d->summary->small[*count];
	}
	return times;
}

void summary_cutoffs(struct summary *summary, struct cutoff cutoffs[CUTOFFS])
{
	struct descent descent = { summary, summary->large.count, SMALL_COUNTS };
	struct cutoff reached = { 0 };
	uint64_t sum = 0;

	sort_numbers(summary->large.items, summary->large.count);
	for (int i = 0; i < CUTOFFS; i++) {
		struct fraction share = { shares[i], CUTOFF_SCALE };
		uint64_t wanted = multiply_fraction(summary->total, share, NULL);

		for (uint64_t count, times; sum < wanted && (times = descend(&descent, &count));) {
			sum += count * times;
			reached.least = count;
			reached.counts += times;
		}
		reached.share = shares[i];
		cutoffs[i] = reached;
	}
}

void summary_free(struct summary *summary)
{
	free(summary->large.items);
}
