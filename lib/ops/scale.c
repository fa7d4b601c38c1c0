#include "ops/scale.h"

#include "ops/function_sum.h"

static uint64_t scale_count(uint64_t count, const void *context)
{
	struct scaler *self = *(struct scaler *const *)context;
	uint64_t product = round_fraction(count, self->factor);

	if (self->halvings && product == UINT64_MAX) /* so large a count can spare its last bits */
		product = round_fraction(count >> self->halvings, self->factor);
	else if (self->halvings)
		product = (product >> self->halvings) + (product >> (self->halvings - 1) & 1);
	self->overflowed |= product > COUNTER_MAX && product > count;
	return product ? product : count && self->factor.numerator;
}

static int scale_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct scaler *self = (struct scaler *)sink;
	struct record scaled = *record;
	bool had_overflowed = self->overflowed;

	arena_reset(&self->scratch);
	record_change_counts(&scaled, scale_count, &self, &self->scratch);
	if (self->overflowed && !had_overflowed)
		report_warning(report, "counts reach the limit of 64 bits, and stop there");
	return sink_put(self->next, &scaled, report);
}

struct scaler scaler(struct fraction factor, struct sink *next)
{
	return (struct scaler){ .sink = { .put = scale_record }, .next = next, .factor = factor };
}

struct adder {
	struct sink sink;
	unsigned parts;
	uint64_t low, high; /* the halves of a 128-bit sum */
};

static int add_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct adder *sum = (struct adder *)sink;
	const uint64_t *counts;

	(void)report;
	for (size_t i = sum_terms(record, sum->parts, &counts); i-- > 0;)
		sum->high += __builtin_add_overflow(sum->low, counts[i], &sum->low);
	return 0;
}

int scale_to_total(const struct profile *profile, uint64_t total, unsigned threads,
		   struct sink *sink, struct report *report)
{
	struct adder sum = { .sink = { .put = add_record }, .parts = summed_parts(profile) };
	struct scaler self = scaler((struct fraction){ total, 1 }, sink);

	profile_walk(profile, threads, &sum.sink, report);
	if (!sum.low && !sum.high && total)
		return report_fatal(report, "the counts add up to zero, which no factor changes");
	for (; sum.high; sum.high >>= 1, self.halvings++)
		sum.low = sum.low >> 1 | sum.high << 63;
	self.factor.denominator = max_u64(sum.low, 1);
	int status = profile_walk(profile, threads, &self.sink, report);

	arena_free(&self.scratch);
	return status;
}
