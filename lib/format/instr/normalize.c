#include "format/instr/normalize.h"

struct respelling {
	const struct counter_batch *stored;
	struct arena texts;
};

static struct name respell_target(void *context, const struct value *value)
{
	struct respelling *r = context;
	struct name name = r->stored->name_target(r->stored->context, value);

	return value->kind == VALUE_ICALL ? name_in_new_spelling(name, &r->texts) : name;
}

int put_stored_counters(struct sink *sink, struct counter_batch *batch, bool old_spelling,
			struct report *report)
{
	struct respelling respelling = { .stored = batch };
	struct counter_batch normal = *batch;

	for (size_t i = 0; !sink->as_stored && i < batch->count; i++) {
		struct func_counts *func = &batch->funcs[i];

		if (old_spelling)
			func->name = name_in_new_spelling(func->name, &respelling.texts);
		if (!func->slot)
			func->traits.pseudo_count =
				(uint8_t)take_pseudo_count(func->counters, func->counter_count);
		if (func->value_count)
			rank_unknown_targets(func->values, func->value_count);
	}
	if (old_spelling)
		normal.texts = NULL;
	if (!sink->as_stored && old_spelling && batch->name_target) {
		normal.name_target = respell_target;
		normal.context = &respelling;
	}
	int status = sink_put_counters(sink, &normal, report);

	arena_free(&respelling.texts);
	batch->count = 0;
	return status;
}

int put_stored_trace(struct sink *sink, uint64_t weight, struct name *functions, size_t count,
		     bool old_spelling, struct report *report)
{
	struct record trace = {
		.type = RECORD_TRACE, .count = weight, .names = functions, .name_count = count
	};
	struct arena texts = { 0 };

	for (size_t i = 0; !sink->as_stored && old_spelling && i < count; i++)
		functions[i] = name_in_new_spelling(functions[i], &texts);
	int status = sink_put(sink, &trace, report);

	arena_free(&texts);
	return status;
}
