#include "model/scale.h"

uint64_t scale_count(struct scale *scale, uint64_t count)
{
	unsigned halvings = scale->halvings;
	uint64_t product;

	if (scale->factor.denominator == 1 && !halvings) {
		scale->overflowed |=
			__builtin_mul_overflow(count, scale->factor.numerator, &product);
		return saturating_multiply(count, scale->factor.numerator);
	}
	product = round_fraction(count, scale->factor);
	if (halvings && product == UINT64_MAX) /* so large a count can spare its last bits */
		product = round_fraction(count >> halvings, scale->factor);
	else if (halvings)
		product = (product >> halvings) + (product >> (halvings - 1) & 1);
	scale->overflowed |= product == UINT64_MAX &&
			     scale->factor.numerator >> halvings > scale->factor.denominator;
	return product ? product : count && scale->factor.numerator;
}

static const uint64_t *scale_array(struct scale *scale, const uint64_t *counts, size_t length,
				   uint64_t most, struct arena *scratch)
{
	uint64_t *scaled = arena_allocate(scratch, length * sizeof *scaled);

	for (size_t i = 0; i < length; i++) {
		uint64_t product = scale_count(scale, counts[i]);

		scale->overflowed |= product > most;
		scaled[i] = min_u64(product, most);
	}
	return scaled;
}

void scale_mib(struct scale *scale, struct mib *mib, struct arena *scratch)
{
	uint64_t count = mib->values[MIB_ALLOC_COUNT];
	struct scale rounded = { .factor = { scale_count(scale, count), count } };

	EACH_MIB_FIELD (field, mib->fields)
		if (mib_fields[field].fold == FOLD_SUM)
			mib->values[field] =
				scale_count(count ? &rounded : scale, mib->values[field]);
	mib->histogram =
		scale_array(scale, mib->histogram, mib->histogram_len, UINT64_MAX, scratch);
	scale->overflowed |= rounded.overflowed;
}

void scale_record(struct scale *scale, struct record *record, struct arena *scratch)
{
	record->counters =
		scale_array(scale, record->counters, record->counter_count, COUNTER_MAX, scratch);
	/* The number of untraced runs describes a sample of traces, not the program. */
	if (record->type != RECORD_UNTRACED)
		record->count = scale_count(scale, record->count);
	if (record->type == RECORD_SAMPLE)
		record->head = scale_count(scale, record->head);
	if (record->mib) {
		struct mib *mib = arena_copy(scratch, record->mib, sizeof *mib);

		scale_mib(scale, mib, scratch);
		record->mib = mib;
	}
}

void warn_of_overflow(struct report *report, const struct record *record)
{
	bool has_name = record && record_kinds[record->type].subject != SUBJECT_NONE;

	report_warning(report,
		       "counter overflow%s%s: counts reach the limit of 64 bits, and stop there",
		       has_name ? " in " : "", has_name ? name_excerpt(&record->name).text : "");
}

static int put_scaled(struct sink *sink, const struct record *record, struct report *report)
{
	struct scaler *self = (struct scaler *)sink;
	struct record scaled = *record;
	bool had_overflowed = self->scale.overflowed;

	arena_reset(&self->scratch);
	scale_record(&self->scale, &scaled, &self->scratch);
	if (self->scale.overflowed && !had_overflowed)
		warn_of_overflow(report, record);
	return sink_put(self->next, &scaled, report);
}

struct scaler scaler(struct fraction factor, struct sink *next)
{
	return (struct scaler){ .sink = { .put = put_scaled },
				.next = next,
				.scale.factor = factor };
}
