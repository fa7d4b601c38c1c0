#include "format/instr/normalize.h"

#include "model/wrapped.h"

struct respelling {
	const struct counter_batch *stored;
	enum spelling spelling;
	struct arena texts;
};

/* A name that does not match its stored hash stays as it is, for a later check to find. */
static bool has_old_shape(struct name name)
{
	return looks_like_old_static(name.text) &&
	       name_hash(&name) == md5_hash(name.text.data, name.text.len);
}

struct name normal_name(struct name name, enum spelling spelling, struct arena *scratch)
{
	if (spelling == SPELLING_OLD || (spelling == SPELLING_MIXED && has_old_shape(name)))
		return name_in_new_spelling(name, scratch);
	return name;
}

static bool wants_respelling(const struct sink *sink, enum spelling spelling)
{
	return !sink->as_stored && (spelling == SPELLING_OLD || !sink->trusts_version);
}

static struct name respell_target(void *context, const struct value *value)
{
	struct respelling *r = context;

	return normal_name(r->stored->name_target(r->stored->context, value), r->spelling,
			   &r->texts);
}

static void normalize_counts(struct func_counts *func, const struct input *in)
{
	uint64_t wrapped = first_wrapped(func->counters, func->counter_count);

	for (size_t i = 0; !wrapped && i < func->value_count; i++)
		wrapped = first_wrapped(&func->values[i].count, 1);
	if (wrapped)
		warn_of_wrapped(in->report, in->name, &func->name, wrapped);
	func->traits.pseudo_count = (uint8_t)take_pseudo_count(func->counters, func->counter_count);
}

int put_stored_counters(struct sink *sink, struct counter_batch *batch, enum spelling spelling,
			const struct input *in)
{
	struct respelling respelling = { .stored = batch, .spelling = spelling };
	struct counter_batch normal = *batch;

	for (size_t i = 0; !sink->as_stored && i < batch->count; i++) {
		struct func_counts *func = &batch->funcs[i];
		const unsigned char *stored = func->name.text.data;

		if (stored && wants_respelling(sink, spelling))
			func->name = normal_name(func->name, spelling, &respelling.texts);
		if (func->name.text.data != stored)
			normal.texts = NULL;
		if (!func->slot)
			normalize_counts(func, in);
		if (func->value_count)
			rank_unknown_targets(func->values, func->value_count);
	}
	if (wants_respelling(sink, spelling) && batch->name_target) {
		normal.name_target = respell_target;
		normal.context = &respelling;
	}
	int status = sink_put_counters(sink, &normal, in->report);

	arena_free(&respelling.texts);
	batch->count = 0;
	return status;
}

int put_stored_trace(struct sink *sink, uint64_t weight, struct name *functions, size_t count,
		     enum spelling spelling, struct report *report)
{
	struct record trace = {
		.type = RECORD_TRACE, .count = weight, .names = functions, .name_count = count
	};
	struct arena texts = { 0 };

	for (size_t i = 0; wants_respelling(sink, spelling) && i < count; i++)
		functions[i] = normal_name(functions[i], spelling, &texts);
	int status = sink_put(sink, &trace, report);

	arena_free(&texts);
	return status;
}

int put_stored_vtable_names(struct sink *sink, const struct name_table *names,
			    enum spelling spelling, struct report *report)
{
	struct arena texts = { 0 };
	int status = 0;

	for (name_id id = 0; status == 0 && id < name_table_size(names); id++) {
		struct record record = { .type = RECORD_VTNAME, .name = *name_at(names, id) };

		if (wants_respelling(sink, spelling))
			record.name = normal_name(record.name, spelling, &texts);
		status = sink_put(sink, &record, report);
	}
	arena_free(&texts);
	return status;
}
