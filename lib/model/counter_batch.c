#include "model/counter_batch.h"

#include <assert.h>

/* One record is filled again and again, since clearing it takes longer than the rest. */
struct expansion {
	const struct counter_batch *batch;
	struct sink *sink;
	struct report *report;
	struct record record;
};

static int put_as(struct expansion *e, enum record_type type)
{
	if (e->batch->line)
		++*e->batch->line;
	e->record.type = type;
	int status = sink_put(e->sink, &e->record, e->report);

	e->record.counter_count = e->record.name_count = e->record.bytes.len = 0;
	e->record.count = e->record.size = e->record.site = e->record.rank = 0;
	e->record.traits = (struct func_traits){ 0 };
	return status;
}

static int put_value(struct expansion *e, const struct value *value)
{
	struct name target = name_of_hash(value->key);

	if (value->kind == VALUE_MEMOP) {
		e->record.size = value->key;
	} else {
		if (value->key && e->batch->name_target)
			target = e->batch->name_target(e->batch->context, value);
		e->record.name_count = 1;
	}
	e->record.names = &target;
	e->record.site = value->site;
	e->record.rank = value->rank;
	e->record.count = value->count;
	int status = put_as(e, value_record_type(value->kind));

	e->record.names = NULL;
	return status;
}

static int put_array(struct expansion *e, enum record_type type, const uint64_t *counters,
		     size_t count)
{
	e->record.counters = counters;
	e->record.counter_count = count;
	return count ? put_as(e, type) : 0;
}

static int put_bits(struct expansion *e, enum record_type type, struct bytes bits)
{
	e->record.bytes = bits;
	return bits.len ? put_as(e, type) : 0;
}

static int put_func(struct expansion *e, const struct func_counts *func)
{
	assert(!func->slot);
	e->record.name = func->name;
	e->record.hash = func->hash;
	e->record.traits = func->traits;
	if (put_array(e, RECORD_FUNC, func->counters, func->counter_count) < 0)
		return -1;
	for (size_t i = 0; i < func->value_count; i++)
		if (put_value(e, &func->values[i]) < 0)
			return -1;
	if (put_bits(e, RECORD_BITMAP, func->bitmap) < 0 ||
	    put_array(e, RECORD_UNIFORM, func->uniform, func->uniform_count) < 0)
		return -1;
	return put_bits(e, RECORD_UNIBITS, func->unibits);
}

int sink_put_counters(struct sink *sink, const struct counter_batch *batch, struct report *report)
{
	static const struct record empty;

	assert(batch->count <= NAME_BATCH);
	if (batch->count == 0)
		return 0;
	if (sink->put_counters) {
		uint64_t end = batch->line ? *batch->line : 0;

		for (size_t i = 0; batch->line && i < batch->count; i++)
			end += lines_of(&batch->funcs[i]);
		int status = sink->put_counters(sink, batch, report);

		if (batch->line)
			*batch->line = end;
		return status;
	}
	struct expansion e = { batch, sink, report, empty };

	for (size_t i = 0; i < batch->count; i++)
		if (put_func(&e, &batch->funcs[i]) < 0)
			return -1;
	return 0;
}

int put_record_as_batch(struct sink *sink, const struct record *record, struct report *report)
{
	struct func_counts func = { .name = record->name, .hash = record->hash };
	struct counter_batch batch = { &func, 1, target_at_position,
				       .context = (void *)record->names };
	struct value value = { record->name_count ? !name_is_unknown(record->names) : record->size,
			       record->count, record->rank, (uint16_t)record->site, 0 };

	if (record->type == RECORD_FUNC) {
		func.traits = record->traits;
		func.counters = (uint64_t *)record->counters;
		func.counter_count = record->counter_count;
	} else if (record->type == RECORD_UNIFORM) {
		func.uniform = record->counters;
		func.uniform_count = record->counter_count;
	} else if (record->type == RECORD_BITMAP) {
		func.bitmap = record->bytes;
	} else if (record->type == RECORD_UNIBITS) {
		func.unibits = record->bytes;
	} else {
		value.kind = (uint8_t)value_kind_of(record->type);
		assert(value.kind < VALUE_KINDS);
		func.values = &value;
		func.value_count = 1;
	}
	return sink->put_counters(sink, &batch, report);
}

struct name target_at_position(void *context, const struct value *value)
{
	return ((const struct name *)context)[value->key - 1];
}
