#include "model/weigher.h"

static uint64_t weigh_count(uint64_t count, const void *weight)
{
	return saturating_multiply(count, *(const uint64_t *)weight);
}

static int weigh_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct weigher *self = (struct weigher *)sink;
	struct record weighed = *record;

	arena_reset(&self->scratch);
	record_change_counts(&weighed, weigh_count, &self->weight, &self->scratch);
	return sink_put(self->next, &weighed, report);
}

struct weigher weigher(uint64_t weight, struct sink *next)
{
	return (struct weigher){ .sink = { .put = weigh_record,
					   .resolves_hashes = next->resolves_hashes },
				 .next = next,
				 .weight = weight };
}
