#include "profile/counters_walk.h"

struct walk {
	struct counter_batch batch;
	size_t capacity;
	struct sink *sink;
	struct report *report;
	int status;
};

static bool is_vtable_name(const struct counter_store *store, name_id name)
{
	return keyset_find(&store->vtable_names, name) != NO_KEY;
}

bool counters_have(const struct counter_store *store, const struct name_table *names, name_id name)
{
	(void)names;
	return funcs_named(store, name) || is_vtable_name(store, name);
}

static int flush(struct walk *w)
{
	if (w->status == 0)
		w->status = sink_put_counters(w->sink, &w->batch, w->report);
	w->batch.count = 0;
	return w->status;
}

static struct func_counts *next_item(struct walk *w, const struct name *name, uint64_t hash)
{
	if (w->batch.count == w->capacity)
		flush(w);
	return start_func_counts(&w->batch, *name, hash);
}

static void walk_func(struct walk *w, const struct name *name, const struct func *func)
{
	struct func_counts *item = NULL;

	for (struct counter_array *array = func->arrays; array; array = array->longer) {
		item = next_item(w, name, func->hash);
		item->traits = array->traits;
		item->counters = array->counters;
		item->counter_count = array->length;
	}
	if (!func->extras)
		return;
	item = item ? item : next_item(w, name, func->hash);
	item->values = func->extras->values;
	item->value_count = func->extras->value_count;
	for (const struct attachment *a = func->extras->attachments; a; a = a->next) {
		item = next_item(w, name, func->hash);
		if (a->type == RECORD_UNIFORM) {
			item->uniform = a->data;
			item->uniform_count = a->length;
		} else {
			*(a->type == RECORD_BITMAP ? &item->bitmap : &item->unibits) =
				attachment_bytes(a);
		}
	}
}

static struct name resolve_target(void *names, const struct value *value)
{
	return name_table_resolve(names, value->key);
}

int counters_walk(const struct counter_store *store, const struct name_table *names, name_id name,
		  struct sink *sink, struct report *report)
{
	struct func_counts funcs[4];
	struct walk w = { { funcs, 0, resolve_target, .context = (void *)names },
			  COUNT_OF(funcs),
			  sink,
			  report,
			  0 };

	for (const struct func *func = funcs_named(store, name); func; func = func->next)
		walk_func(&w, name_at(names, name), func);
	if (flush(&w) < 0 || !is_vtable_name(store, name))
		return w.status;
	return sink_put(sink,
			&(struct record){ .type = RECORD_VTNAME, .name = *name_at(names, name) },
			report);
}

int counters_walk_some(const struct counter_store *store, const struct name_table *names,
		       const name_id *ids, size_t count, struct sink *sink, struct report *report)
{
	struct func_counts funcs[NAME_BATCH];
	struct walk w = { { .funcs = funcs }, COUNT_OF(funcs), sink, report, 0 };

	for (size_t i = 0; i < count; i++)
		for (const struct func *func = funcs_named(store, ids[i]); func; func = func->next)
			walk_func(&w, name_at(names, ids[i]), func);
	return flush(&w);
}
