#include "model/wrapped.h"

#include <inttypes.h>

uint64_t first_wrapped_in(const struct record *record)
{
	const uint64_t counts[] = {
		first_wrapped(record->counters, record->counter_count),
		record->count,
		record->type == RECORD_SAMPLE ? record->head : 0,
		record->mib ? record->mib->values[MIB_ALLOC_COUNT] : 0,
	};

	return first_wrapped(counts, COUNT_OF(counts));
}

void warn_of_wrapped(struct report *report, const char *file, const struct name *function,
		     uint64_t count)
{
	report_warning_of(report, WARNING_FLAW,
			  "%s: %s has the count %" PRIu64 ", which is -%" PRIu64
			  " wrapped around and makes all else look cold; drop it with prof-filter",
			  file, name_excerpt(function).text, count, UINT64_MAX - count + 1);
}
