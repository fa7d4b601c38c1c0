/*
 * A merge keeps everything; a file for a compiler holds one array of counters for each name and
 * hash, and only so many traces. The choices are made here, from the content alone.
 */
#ifndef FORMAT_INSTR_OUTPUT_FUNC_H
#define FORMAT_INSTR_OUTPUT_FUNC_H

#include "format/instr/blocks.h"
#include "format/instr/conflicts.h"
#include "format/instr/target.h"

/* A function as it will be written. Zero it before its first use, and free it after its last. */
struct output_func {
	uint64_t hash;
	const struct counter_array *array;
	struct site_values values;
	struct bytes bitmap, uniformity;
	value_list chosen_values;
	struct buffer computed_uniformity;
};

/* Choose the counters, values and bitmap to write. `func` has at least one array. */
void resolve_conflicts(const struct func *func, const struct instr_target *target,
		       struct output_func *out);
void output_func_free(struct output_func *out);

/* Counter `i` as the file has it, which may be a pseudo count. */
static inline uint64_t stored_counter(const struct counter_array *array, size_t i, unsigned version)
{
	enum pseudo_count pseudo_count = array->traits.pseudo_count;

	if (pseudo_count == NOT_PSEUDO)
		return array->counters[i];
	if (version >= V_WARM)
		return i ? array->counters[i] : pseudo_count_value(pseudo_count);
	return version >= V_HOT && pseudo_count == PSEUDO_HOT ? pseudo_count_value(pseudo_count)
							      : array->counters[i];
}

/* Will the file have functions under this name? */
bool name_is_written(const struct profile *profile, name_id name, bool sparse);

struct output_traces {
	struct trace *traces; /* the caller frees the array */
	size_t count;
	size_t left_out, cut; /* for the target's limits; those that were cut are among the kept */
	uint64_t seen;
};

struct output_traces choose_traces(const struct run_store *runs, const struct instr_target *target);

#endif
