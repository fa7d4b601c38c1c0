/*
 * Counters that no function record owns. They belong to units that were built for correlation,
 * or to weak functions that the linker replaced, which never count.
 */
#ifndef FORMAT_INSTR_RAW_GAPS_H
#define FORMAT_INSTR_RAW_GAPS_H

#include "format/instr/raw_part.h"

/* Offsets into the counters' section. */
struct gap {
	uint64_t start, end;
};

typedef ARRAY(struct gap) gap_list;

/* In ascending order. The caller frees the items. */
gap_list find_gaps(const struct raw_part *part, const struct raw_function *functions, size_t count);

/* Has anything been counted in a place that both lists have? */
bool gaps_hold_counts(const struct raw_part *part, const gap_list *a, const gap_list *b);

/* Has a part that has records also counts that none of them owns? */
bool records_miss_counts(const struct raw_part *part);

#endif
