#include "format/instr/raw_gaps.h"

#include "base/sort.h"

static int compare_starts(const void *left, const void *right)
{
	return COMPARE(((const struct gap *)left)->start, ((const struct gap *)right)->start);
}

gap_list find_gaps(const struct raw_part *part, const struct raw_function *functions, size_t count)
{
	/* Bytes are padded so that the next timestamp is aligned. */
	uint64_t smallest = raw_timestamp_counters(part) ? 8 : 1;
	uint64_t size = saturating_multiply(part->counter_count, raw_counter_size(part));
	uint64_t reached = 0;
	gap_list owned = { 0 };
	gap_list gaps = { 0 };

	for (size_t i = 0; i < count; i++) {
		uint64_t start = functions[i].counters_at;
		uint64_t end =
			start + (uint64_t)functions[i].counter_count * raw_counter_size(part);

		if (owned.count && owned.items[owned.count - 1].end == start)
			owned.items[owned.count - 1].end = end;
		else
			ARRAY_PUSH(owned, (struct gap){ start, end });
	}
	ARRAY_PUSH(owned, (struct gap){ size, size });
	ARRAY_SORT(owned, compare_starts);
	for (size_t i = 0; i < owned.count; i++) {
		if (owned.items[i].start >= reached && owned.items[i].start - reached >= smallest)
			ARRAY_PUSH(gaps, (struct gap){ reached, owned.items[i].start });
		reached = max_u64(reached, owned.items[i].end);
	}
	free(owned.items);
	return gaps;
}

bool gaps_hold_counts(const struct raw_part *part, const gap_list *a, const gap_list *b)
{
	unsigned char idle = raw_counter_size(part) == 1 ? 0xff : 0;

	for (size_t i = 0, k = 0; i < a->count && k < b->count;) {
		uint64_t end = min_u64(a->items[i].end, b->items[k].end);

		for (uint64_t at = max_u64(a->items[i].start, b->items[k].start);
		     at < min_u64(end, cursor_left(&part->counters)); at++)
			if (section_start(&part->counters)[at] != idle)
				return true;
		i += a->items[i].end == end;
		k += b->items[k].end == end;
	}
	return false;
}

bool records_miss_counts(const struct raw_part *part)
{
	struct raw_function *functions = allocate(part->function_count, sizeof *functions);

	for (size_t i = 0; i < part->function_count; i++)
		functions[i] = raw_function(part, i);
	gap_list gaps = find_gaps(part, functions, part->function_count);
	bool misses = part->function_count && gaps_hold_counts(part, &gaps, &gaps);

	free(gaps.items);
	free(functions);
	return misses;
}
