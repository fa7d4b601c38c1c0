/* Functions of a counter profile, several at a time: how readers give them and a sum takes them. */
#ifndef MODEL_COUNTER_BATCH_H
#define MODEL_COUNTER_BATCH_H

#include "model/name_table.h"
#include "model/value.h"

/*
 * Where a sum keeps a function, so that further runs of its program need no search by name.
 * A sink that `fills_slots` fills in a zeroed one, which then serves that sum alone.
 */
struct func_slot {
	struct func *func;
	struct counter_array *array;
	uint64_t name_hash;
};

/* A func record and the records that belong to it. Any of these may be absent. */
struct func_counts {
	struct name name; /* ignored, as is the hash, once the slot is filled */
	uint64_t hash;
	struct func_slot *slot; /* or null */
	struct func_traits traits;
	uint64_t *counters;   /* null stands for zeros, and goes only with a slot */
	size_t counter_count; /* 0 if there is no func record */
	struct value *values;
	size_t value_count;
	const uint64_t *uniform;
	size_t uniform_count;
	struct bytes bitmap, unibits;
};

struct counter_batch {
	struct func_counts *funcs;
	size_t count; /* at most NAME_BATCH */
	/* Names the target that a key stands for. Without it, keys are the hashes of the names. */
	struct name (*name_target)(void *context, const struct value *value);
	void *context;
	size_t total;        /* of functions, in this batch and the following ones; or 0 */
	struct arena *texts; /* if it has all their names: an empty sum may take it */
	uint64_t *line;      /* if each record is a line: the number of the latest one given */
};

static inline bool has_filled_slot(const struct func_counts *func)
{
	return func->slot && func->slot->func;
}

/* Batches that come from lines have only func and value records. */
static inline size_t lines_of(const struct func_counts *func)
{
	return (func->counter_count != 0) + func->value_count;
}

/* Append a function that has no records yet. */
static inline struct func_counts *start_func_counts(struct counter_batch *batch, struct name name,
						    uint64_t hash)
{
	static const struct func_counts empty; /* copying this is faster than clearing */
	struct func_counts *func = &batch->funcs[batch->count++];

	*func = empty;
	func->name = name;
	func->hash = hash;
	return func;
}

/* A sink without put_counters gets the batch as records. */
int sink_put_counters(struct sink *sink, const struct counter_batch *batch, struct report *report);

/* The other way: give a func record, or one that belongs to it, to the sink's put_counters. */
int put_record_as_batch(struct sink *sink, const struct record *record, struct report *report);

/* A name_target for keys that are positions, from 1, in the array of names that `context` is. */
struct name target_at_position(void *context, const struct value *value);

#endif
