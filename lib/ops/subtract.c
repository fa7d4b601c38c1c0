#include "ops/subtract.h"

#include "ops/matching.h"

struct subtracter {
	struct sink sink;
	struct sink *next;
	struct matching less;
	ARRAY(uint64_t) counts;
};

/* A target or a context that is all gone is no fact any more; a count of zero is one. */
static bool stays_at_zero(const struct record *record)
{
	return !record->mib && !record->name_count && record->type != RECORD_MEMOP;
}

/* Repeats of a heap context each take what the one before has left of the amount. */
static int subtract_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct subtracter *s = (struct subtracter *)sink;
	const uint64_t *counts;
	uint64_t spare[2];
	size_t length = matched_counts(record, spare, &counts);
	struct match *match = length ? matching_find(&s->less, record) : NULL;
	struct record rest = *record;
	struct mib mib;

	if (!match)
		return sink_put(s->next, record, report);
	ARRAY_RESERVE(s->counts, length);
	uint64_t *left = s->counts.items;
	size_t chief = record->mib ? MIB_ALLOC_COUNT : 0;

	for (size_t i = 0; i < length; i++) {
		uint64_t taken = record->mib && mib_fields[i].fold != FOLD_SUM
					 ? 0
					 : min_u64(counts[i], match->counts[1][i]);

		left[i] = counts[i] - taken;
		match->counts[1][i] -= taken;
	}
	match->used = true;
	if (counts[chief] && !left[chief] && !stays_at_zero(record))
		return 0;
	if (record->mib) {
		mib = *record->mib;
		memcpy(mib.values, left, sizeof mib.values);
		rest.mib = &mib;
	} else if (record->counter_count) {
		rest.counters = left;
	} else {
		rest.count = left[0];
	}
	if (record->type == RECORD_SAMPLE)
		rest.head = left[1];
	return sink_put(s->next, &rest, report);
}

static size_t count_unmatched(const struct matching *less)
{
	size_t unmatched = 0;

	for (size_t m = 0; m < less->matches.count; m++) {
		const struct match *match = &less->matches.items[m];
		uint64_t any = 0;

		for (size_t i = 0; !match->used && i < match->length; i++)
			any |= match->counts[1][i];
		unmatched += any && (match->type == RECORD_FUNC || match->type == RECORD_SAMPLE ||
				     match->type == RECORD_ALLOC);
	}
	return unmatched;
}

int subtract(const struct profile *a, const struct profile *b, unsigned threads, struct sink *sink,
	     struct report *report)
{
	struct subtracter s = { .sink = { .put = subtract_record }, .next = sink };

	matching_add(&s.less, 1, b, threads);
	int status = profile_walk(a, threads, &s.sink, report);
	size_t unmatched = count_unmatched(&s.less);

	if (status == 0 && unmatched)
		report_warning(
			report,
			"nothing to subtract from for %zu function%s or context%s of the second profile",
			unmatched, plural(unmatched), plural(unmatched));
	matching_free(&s.less);
	free(s.counts.items);
	return status;
}
