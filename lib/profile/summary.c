#include "profile/summary.h"

#include "base/number.h"
#include "base/sort.h"

const uint32_t default_shares[CUTOFFS] = { 10000,  100000, 200000, 300000, 400000, 500000,
					   600000, 700000, 800000, 900000, 950000, 990000,
					   999000, 999900, 999990, 999999 };

void summary_add_all(struct summary *summary, const struct summary *other)
{
	summary->total += other->total;
	summary->counts += other->counts;
	summary->largest = max_u64(summary->largest, other->largest);
	for (size_t i = 0; i < SMALL_COUNTS; i++)
		summary->small[i] += other->small[i];
	ARRAY_APPEND(summary->large, other->large.items, other->large.count);
}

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

void summary_cutoffs_at(struct summary *summary, const uint32_t *shares, size_t count,
			struct cutoff *cutoffs)
{
	struct descent descent = { summary, summary->large.count, SMALL_COUNTS };
	struct cutoff reached = { 0 };
	uint64_t sum = 0;

	sort_numbers(summary->large.items, summary->large.count);
	for (size_t i = 0; i < count; i++) {
		struct fraction share = { shares[i], CUTOFF_SCALE };
		uint64_t wanted = multiply_fraction(summary->total, share, NULL);

		for (uint64_t next, times; sum < wanted && (times = descend(&descent, &next));) {
			sum += next * times;
			reached.least = next;
			reached.counts += times;
		}
		if (sum < wanted && reached.counts < summary->counts) /* a share above the whole */
			reached = (struct cutoff){ .counts = summary->counts };
		reached.share = shares[i];
		cutoffs[i] = reached;
	}
}

bool apply_threshold(struct threshold threshold, const struct cutoff *cutoffs, size_t count,
		     uint64_t *least)
{
	for (size_t i = 0; i < count; i++) {
		if (cutoffs[i].share >= threshold.share) {
			*least = threshold.is_fixed ? threshold.count : cutoffs[i].least;
			return true;
		}
	}
	return false;
}

void summary_free(struct summary *summary)
{
	free(summary->large.items);
}

void counter_summary_add(struct counter_summary *summary, const uint64_t *counters, size_t count)
{
	summary->functions++;
	summary->largest_first = max_u64(summary->largest_first, counters[0]);
	summary_add(&summary->counts, counters[0]);
	for (size_t i = 1; i < count; i++) {
		summary->largest_other = max_u64(summary->largest_other, counters[i]);
		summary_add(&summary->counts, counters[i]);
	}
}

void counter_summary_take(struct counter_summary *summary, struct counter_summary *part)
{
	summary->functions += part->functions;
	summary->largest_first = max_u64(summary->largest_first, part->largest_first);
	summary->largest_other = max_u64(summary->largest_other, part->largest_other);
	summary_add_all(&summary->counts, &part->counts);
	summary_free(&part->counts);
}
