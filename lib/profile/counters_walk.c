/* The records of a finished store of counters. */
#include "profile/counters.h"

static bool is_vtable_name(const struct counter_store *store, name_id name)
{
	return keyset_find(&store->vtable_names, name) != NO_KEY;
}

bool counters_have(const struct counter_store *store, name_id name)
{
	return funcs_named(store, name) || is_vtable_name(store, name);
}

/* Each step needs what the one before has fetched, so each is taken for all names at once. */
void counters_prefetch_walks(const struct counter_store *store, const struct name_table *names,
			     const name_id *ids, size_t count)
{
	const struct extras *extras[NAME_BATCH];
	uint64_t targets[NAME_BATCH];
	size_t extra_count = 0;
	size_t target_count = 0;

	counters_prefetch(store, ids, count);
	for (size_t i = 0; i < count && extra_count < NAME_BATCH; i++) {
		const struct func *func = funcs_named(store, ids[i]);

		if (func && func->extras)
			__builtin_prefetch(extras[extra_count++] = func->extras);
	}
	for (size_t i = 0; i < extra_count; i++)
		bytes_prefetch(
			bytes_of(extras[i]->values, extras[i]->value_count * sizeof(struct value)));
	for (size_t i = 0; i < extra_count; i++)
		for (size_t j = 0; j < extras[i]->value_count && target_count < NAME_BATCH; j++)
			if (extras[i]->values[j].kind == VALUE_ICALL)
				targets[target_count++] = extras[i]->values[j].key;
	if (target_count)
		name_table_prefetch(names, targets, target_count);
}

static int walk_extras(const struct extras *extras, const struct name_table *names,
		       const struct record *func, struct sink *sink, struct report *report)
{
	for (size_t i = 0; i < extras->value_count; i++) {
		const struct value *value = &extras->values[i];
		struct name target = name_table_resolve(names, value->key);
		struct record record = value_record(func, value, &target);

		if (sink_put(sink, &record, report) < 0)
			return -1;
	}
	for (const struct attachment *a = extras->attachments; a; a = a->next) {
		struct record record = attachment_record(func, a);

		if (sink_put(sink, &record, report) < 0)
			return -1;
	}
	return 0;
}

int counters_walk(const struct counter_store *store, const struct name_table *names, name_id name,
		  struct sink *sink, struct report *report)
{
	struct record record = { .type = RECORD_FUNC, .name = *name_at(names, name) };

	for (const struct func *func = funcs_named(store, name); func; func = func->next) {
		record.hash = func->hash;
		for (const struct counter_array *array = func->arrays; array;
		     array = array->longer) {
			record.traits = array->traits;
			record.counters = array->counters;
			record.counter_count = array->length;
			if (sink_put(sink, &record, report) < 0)
				return -1;
		}
		if (func->extras && walk_extras(func->extras, names, &record, sink, report) < 0)
			return -1;
	}
	if (!is_vtable_name(store, name))
		return 0;
	record = (struct record){ .type = RECORD_VTNAME, .name = record.name };
	return sink_put(sink, &record, report);
}
