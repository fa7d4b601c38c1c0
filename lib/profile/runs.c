#include "profile/runs.h"

#include "base/number.h"

static void add_build_id(struct run_store *store, struct bytes id)
{
	struct index_search search = index_search(&store->build_id_index, hash_bytes(id));

	for (uint32_t known; index_next(&search, &known);)
		if (bytes_equal(store->build_ids.items[known], id))
			return;
	index_add(&store->build_id_index, hash_bytes(id), store->build_ids.count);
	ARRAY_PUSH(store->build_ids, arena_keep(&store->arena, id));
}

static void add_trace(struct run_store *store, struct name_table *names,
		      const struct record *record)
{
	uint64_t *functions = arena_allocate(&store->arena, record->name_count * sizeof *functions);

	for (size_t i = 0; i < record->name_count; i++)
		functions[i] = name_table_keep(names, &record->names[i]);
	ARRAY_PUSH(store->traces, (struct trace){ record->count, functions, record->name_count });
}

void runs_add(struct run_store *store, struct name_table *names, const struct record *record)
{
	if (record->type == RECORD_BUILDID)
		add_build_id(store, record->bytes);
	else if (record->type == RECORD_TRACE)
		add_trace(store, names, record);
	else
		store->overflowed |= add_overflows(&store->untraced, record->count);
}

void runs_change_functions(struct run_store *store,
			   uint64_t (*change)(void *context, uint64_t hash), void *context)
{
	for (size_t t = 0; t < store->traces.count; t++) {
		const struct trace *trace = &store->traces.items[t];

		for (size_t i = 0; i < trace->length; i++)
			trace->functions[i] = change(context, trace->functions[i]);
	}
}

int compare_traces(const void *left, const void *right)
{
	const struct trace *a = left;
	const struct trace *b = right;

	if (a->weight != b->weight)
		return COMPARE(a->weight, b->weight);
	for (size_t i = 0; i < a->length && i < b->length; i++)
		if (a->functions[i] != b->functions[i])
			return COMPARE(a->functions[i], b->functions[i]);
	return COMPARE(a->length, b->length);
}

bool runs_finish(struct run_store *store)
{
	ARRAY_SORT(store->traces, compare_traces);
	ARRAY_SORT(store->build_ids, compare_texts);
	return store->overflowed;
}

bool runs_have(const struct run_store *store, const struct name_table *names, name_id name)
{
	(void)names;
	return name == NO_NAME &&
	       (store->traces.count || store->build_ids.count || store->untraced);
}

static int walk_trace(const struct trace *trace, const struct name_table *names, struct sink *sink,
		      struct report *report)
{
	struct name *functions = allocate(trace->length, sizeof *functions);
	struct record record = { .type = RECORD_TRACE,
				 .count = trace->weight,
				 .names = functions,
				 .name_count = trace->length };

	for (size_t i = 0; i < trace->length; i++)
		functions[i] = name_table_resolve(names, trace->functions[i]);
	int status = sink_put(sink, &record, report);

	free(functions);
	return status;
}

int runs_walk(const struct run_store *store, const struct name_table *names, name_id name,
	      struct sink *sink, struct report *report)
{
	(void)name;
	for (size_t i = 0; i < store->build_ids.count; i++) {
		struct record id = { .type = RECORD_BUILDID, .bytes = store->build_ids.items[i] };

		if (sink_put(sink, &id, report) < 0)
			return -1;
	}
	for (size_t i = 0; i < store->traces.count; i++)
		if (walk_trace(&store->traces.items[i], names, sink, report) < 0)
			return -1;
	struct record untraced = { .type = RECORD_UNTRACED, .count = store->untraced };

	return store->untraced ? sink_put(sink, &untraced, report) : 0;
}

void runs_free(struct run_store *store)
{
	arena_free(&store->arena);
	free(store->traces.items);
	free(store->build_ids.items);
	index_free(&store->build_id_index);
	*store = (struct run_store){ 0 };
}
