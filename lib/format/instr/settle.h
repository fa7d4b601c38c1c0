/*
 * A merge keeps everything; a file for a compiler has room for one shape of each function and
 * only so many traces. The choices are made here, from the content alone.
 */
#ifndef FORMAT_INSTR_SETTLE_H
#define FORMAT_INSTR_SETTLE_H

#include "format/instr/blocks.h"
#include "format/instr/target.h"

/* A function as it will be written. Zero it before its first use, and free it after its last. */
struct settled {
	uint64_t hash;
	const struct shape *shape;
	struct site_values values;
	struct bytes bitmap, uniformity;
	value_list chosen_values;
	struct buffer computed_uniformity;
};

/* The shape with the largest sum, then the longest. `func` has at least one. */
const struct shape *best_shape(const struct func *func);

/* Could this have been counted along with that shape? */
bool attachment_fits(const struct attachment *attachment, const struct shape *shape);

/* `func` has a shape. */
void settle(const struct func *func, const struct target *target, struct settled *settled);
void settled_free(struct settled *settled);

/* Counter `i` as the file has it, which may be a mark of heat. */
static inline uint64_t stored_counter(const struct shape *shape, size_t i, unsigned version)
{
	enum heat heat = shape->traits.heat;

	if (heat == HEAT_COUNTED)
		return shape->counters[i];
	if (version >= V_WARM)
		return i ? shape->counters[i] : heat_mark(heat);
	return version >= V_HOT && heat == HEAT_HOT ? heat_mark(heat) : shape->counters[i];
}

/* Will the file have functions under this name? */
bool name_is_written(const struct profile *profile, name_id name, const struct target *target);

struct settled_traces {
	struct trace *traces; /* the caller frees the array */
	size_t count;
	size_t left_out, cut; /* for the target's limits; those that were cut are among the kept */
	uint64_t seen;
};

struct settled_traces settle_traces(const struct run_store *runs, const struct target *target);

#endif
