#include "format/instr/raw_traces.h"

#include "format/instr/normalize.h"
#include "format/instr/raw_runs.h"

/* Once a layout has slots, the sum has its names. */
static struct name function_name(const struct raw_layout *layout, size_t function)
{
	return layout->names ? layout->names[function]
			     : name_of_hash(layout->slots[function].name_hash);
}

struct first_call {
	uint64_t time, stored_hash;
	struct name name;
};

static int compare_first_calls(const void *left, const void *right)
{
	const struct first_call *a = left;
	const struct first_call *b = right;

	return a->time != b->time ? COMPARE(a->time, b->time)
				  : COMPARE(a->stored_hash, b->stored_hash);
}

/* The timestamps of the modules from `first` up to `end` make one trace. */
static int put_trace(const struct raw_file *file, size_t first, size_t end, struct sink *sink)
{
	ARRAY(struct first_call) calls = { 0 };
	enum spelling spelling = SPELLING_FRONT_END;

	for (size_t m = first; m < end; m++) {
		const struct raw_part *part = &file->modules.items[m].part;
		const struct raw_layout *layout = file->modules.items[m].layout;

		for (size_t i = 0; raw_timestamp_counters(part) && i < layout->count; i++) {
			const struct raw_function *function = &layout->functions[i];
			uint64_t time = function->counter_count
						? load64(section_start(&part->counters) +
								 function->counters_at,
							 part->big_endian)
						: 0;

			spelling = spelling_of(&part->traits);
			if (time != 0 && time != UINT64_MAX)
				ARRAY_PUSH(calls, (struct first_call){ time, function->name_hash,
								       function_name(layout, i) });
		}
	}
	if (calls.count == 0)
		return 0;
	struct name *order = allocate(calls.count, sizeof *order);

	ARRAY_SORT(calls, compare_first_calls);
	for (size_t i = 0; i < calls.count; i++)
		order[i] = calls.items[i].name;
	int status = put_stored_trace(sink, 1, order, calls.count, spelling, file->in->report);

	free(order);
	free(calls.items);
	return status;
}

void raw_put_traces(const struct raw_file *file, struct sink *sink)
{
	for (size_t first = 0, end; first < file->modules.count; first = end) {
		end = sink->as_stored ? file->modules.count : raw_run_end(file, first);
		if (put_trace(file, first, end, sink) < 0)
			return;
	}
}
