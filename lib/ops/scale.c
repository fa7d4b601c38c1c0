#include "ops/scale.h"

#include "ops/function_sum.h"

struct total {
	struct sink sink;
	unsigned parts;
	uint64_t low, high; /* the halves of a 128-bit sum */
};

static int add_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct total *sum = (struct total *)sink;
	const uint64_t *counts;

	(void)report;
	for (size_t i = sum_terms(record, sum->parts, &counts); i-- > 0;)
		sum->high += __builtin_add_overflow(sum->low, counts[i], &sum->low);
	return 0;
}

int scale_to_total(const struct profile *profile, const char *name, uint64_t total,
		   unsigned threads, struct sink *sink, struct report *report)
{
	struct total sum = { .sink = { .put = add_record }, .parts = summed_parts(profile) };
	struct scaler self = scaler((struct fraction){ total, 1 }, sink);

	profile_walk(profile, threads, &sum.sink, report);
	if (!sum.low && !sum.high && total)
		return report_fatal(report,
				    "%s%sthe counts add up to zero, which no factor changes",
				    name ? name : "", name ? ": " : "");
	for (; sum.high; sum.high >>= 1, self.scale.halvings++)
		sum.low = sum.low >> 1 | sum.high << 63;
	self.scale.factor.denominator = max_u64(sum.low, 1);
	int status = profile_walk(profile, threads, &self.sink, report);

	arena_free(&self.scratch);
	return status;
}
