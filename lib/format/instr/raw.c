#include "format/instr/raw.h"

#include "format/instr/blocks.h"
#include "format/instr/normalize.h"
#include "format/instr/raw_counts.h"
#include "format/instr/raw_file.h"
#include "format/instr/raw_targets.h"
#include "format/instr/raw_traces.h"
#include "model/wrapped.h"

/* A module on its way to a sink. Its functions are given in their order. */
struct emitter {
	const struct raw_file *file;
	const struct input *in;
	struct sink *sink;
	struct raw_module *module;
	size_t next_range;
	struct counter_batch batch;
	struct arena counters;
	int status;
};

static int flush(struct emitter *g)
{
	if (g->status == 0)
		g->status = put_stored_counters(g->sink, &g->batch,
						spelling_of(&g->module->part.traits), g->in);
	g->batch.count = 0;
	arena_reset(&g->counters);
	return g->status;
}

/* The function with all counters zero. */
static struct func_counts *declare_function(struct emitter *g, size_t i)
{
	const struct raw_layout *layout = g->module->layout;

	if (g->batch.count == NAME_BATCH)
		flush(g);
	struct func_counts *func =
		start_func_counts(&g->batch, layout->names ? layout->names[i] : name_of_hash(0),
				  layout->functions[i].hash);

	func->slot = layout->slots ? &layout->slots[i] : NULL;
	func->traits = g->module->part.traits;
	memcpy(func->traits.sites, layout->functions[i].sites, sizeof func->traits.sites);
	func->counter_count = raw_count_of(g->module, i);
	return func;
}

static void give_function(struct emitter *g, size_t i)
{
	const struct raw_module *module = g->module;
	struct func_counts *func = declare_function(g, i);
	size_t size = func->counter_count * sizeof *func->counters;

	func->counters = raw_counts(module, i, arena_allocate(&g->counters, size));
	func->bitmap = raw_bitmap(module, i);
	if (module->layout->uniform_len) {
		func->uniform = raw_uniform_counts(module, i, arena_allocate(&g->counters, size));
		func->uniform_count = func->counter_count;
	}
	for (; g->next_range < module->ranges.count &&
	       module->ranges.items[g->next_range].function <= i;
	     g->next_range++) {
		const struct value_range *range = &module->ranges.items[g->next_range];

		if (range->function == i) {
			func->values = module->values.items + range->first;
			func->value_count = range->count;
		}
	}
}

static struct name name_target(void *context, const struct value *value)
{
	const struct emitter *g = context;
	const struct raw_file *file = g->file;

	if (value->kind == VALUE_ICALL)
		return target_module(file, value->key)->layout->names[target_function(value->key)];
	uint32_t shared = keyset_find(&file->shared_vtables, value->key);
	const struct raw_layout *owner =
		shared == NO_KEY ? g->module->layout : file->vtable_owners.items[shared];

	return name_table_resolve(&owner->vtable_names, value->key);
}

static int give_vtable_names(const struct emitter *g)
{
	return put_stored_vtable_names(g->sink, &g->module->layout->vtable_names,
				       spelling_of(&g->module->part.traits), g->in->report);
}

static int give_all(struct emitter *g)
{
	const struct raw_module *module = g->module;

	if (read_build_ids(module->part.build_ids, g->in, g->sink) < 0)
		return -1;
	g->batch.name_target = name_target;
	g->batch.context = g;
	for (size_t i = 0, wild = 0; i < module->layout->count; i++) {
		if (wild < module->wild.count && module->wild.items[wild] == i)
			wild++;
		else if (module->layout->functions[i].counter_count)
			give_function(g, i);
	}
	return flush(g) < 0 ? -1 : give_vtable_names(g);
}

/* Names so long that a meter might object to them have to pass through it. */
static bool has_plain_functions(const struct raw_module *module)
{
	enum { MOST_GROWTH = 16 };
	const struct raw_layout *layout = module->layout;

	return layout->count && !layout->has_bitmaps && !layout->uniform_len &&
	       layout->names_len / MOST_GROWTH <=
		       (uint64_t)cursor_left(&module->part.records) + layout->counters_len;
}

static int give_all_but_plain(struct emitter *g)
{
	const struct raw_layout *layout = g->module->layout;
	size_t plain = layout->count - 1;

	if (!has_plain_functions(g->module))
		return give_all(g);
	if (read_build_ids(g->module->part.build_ids, g->in, g->sink) < 0)
		return -1;
	g->batch.name_target = name_target;
	g->batch.context = g;
	give_function(g, 0);
	for (size_t i = 0; i < layout->with_sites.count; i++) {
		if (layout->with_sites.items[i]) {
			give_function(g, layout->with_sites.items[i]);
			plain--;
		}
	}
	g->file->reading->scan->plain_functions += plain;
	return flush(g) < 0 ? -1 : give_vtable_names(g);
}

/* The first run of a binary declares all its functions to the sum. */
static int fill_slots(struct emitter *g)
{
	struct raw_layout *layout = g->module->layout;

	pthread_mutex_lock(&layout->building);
	if (!layout->slots) {
		layout->slots = allocate_zeroed(layout->count, sizeof *layout->slots);
		g->file->cache->filled++;
		g->batch.total = layout->count;
		g->batch.texts = &layout->texts;
		for (size_t i = 0; i < layout->count; i++)
			declare_function(g, i);
		layout->was_refused = flush(g) < 0 || give_vtable_names(g) < 0;
		raw_layout_drop_names(layout);
	}
	pthread_mutex_unlock(&layout->building);
	return layout->was_refused ? -1 : 0;
}

/* Most functions of a run have nothing to add to their slots. */
static int give_live(struct emitter *g)
{
	enum { AHEAD = 8 };
	const struct raw_module *module = g->module;
	const struct raw_layout *layout = module->layout;
	const uint32_t *live = module->live.items;

	if (read_build_ids(module->part.build_ids, g->in, g->sink) < 0)
		return -1;
	for (size_t i = 0; i < module->values.count; i++) {
		struct value *value = &module->values.items[i];

		if (value->kind == VALUE_ICALL && value->key)
			value->key = target_module(g->file, value->key)
					     ->layout->slots[target_function(value->key)]
					     .name_hash;
	}
	for (size_t n = 0; n < module->live.count || g->next_range < module->ranges.count;) {
		uint32_t with_values = g->next_range < module->ranges.count
					       ? module->ranges.items[g->next_range].function
					       : UINT32_MAX;

		if (n + 2 * AHEAD < module->live.count) {
			memory_prefetch(&layout->functions[live[n + 2 * AHEAD]]);
			memory_prefetch(&layout->slots[live[n + 2 * AHEAD]]);
			memory_prefetch(section_start(&module->part.counters) +
					layout->functions[live[n + AHEAD]].counters_at);
		}
		raw_pace(g->in, 4 * n + 3);
		give_function(g, n < module->live.count && live[n] <= with_values ? live[n++]
										  : with_values);
	}
	return flush(g);
}

static int each_module(const struct raw_file *file, struct sink *sink,
		       int (*give)(struct emitter *))
{
	struct func_counts funcs[NAME_BATCH];
	int status = 0;

	for (size_t i = 0; i < file->modules.count && status == 0; i++) {
		struct emitter g = { file, file->in, sink, &file->modules.items[i],
				     .batch.funcs = funcs };

		status = give(&g);
		arena_free(&g.counters);
	}
	return status;
}

static void put_file(const struct raw_file *file, struct sink *sink, int (*give)(struct emitter *))
{
	if (input_status(file->in) == 0)
		raw_warn_of_losses(file);
	if (each_module(file, sink, give) == 0)
		raw_put_traces(file, sink);
}

static void scan_file(const struct raw_file *file, struct sink *sink)
{
	bool are_owned = true;

	for (size_t i = 0; i < file->modules.count; i++) {
		const struct raw_module *module = &file->modules.items[i];
		const gap_list *gaps = &module->layout->gaps;

		are_owned &= !gaps_hold_counts(&module->part, gaps, gaps);
	}
	file->reading->scan->records_own_counts = are_owned;
	put_file(file, sink, give_all_but_plain);
}

static bool has_exactly_filled_layouts(const struct raw_file *file)
{
	struct keyset layouts = { 0 };
	bool are_filled = true;

	for (size_t i = 0; i < file->modules.count; i++) {
		are_filled &= file->modules.items[i].layout->slots != NULL;
		keyset_add(&layouts, (uintptr_t)file->modules.items[i].layout);
	}
	are_filled &= layouts.keys.count == file->cache->filled;
	keyset_free(&layouts);
	return are_filled;
}

static bool has_wrapped_values(const struct raw_file *file)
{
	for (size_t m = 0; m < file->modules.count; m++) {
		const value_list *values = &file->modules.items[m].values;

		for (size_t i = 0; i < values->count; i++)
			if (first_wrapped(&values->items[i].count, 1))
				return true;
	}
	return false;
}

/* Slots serve only sound files. Returns false if the file must be read again, with its names. */
static bool read_with_slots(const struct reading *reading)
{
	struct raw_file file;
	bool is_done = raw_file_load(&file, reading, reading->slot_cache) == 0 &&
		       !has_wrapped_values(&file);

	if (file.cache->wants_all_slots && !(is_done && has_exactly_filled_layouts(&file)))
		is_done = file.cache->has_refused = true;
	else if (!is_done)
		reading->in->report->failure = FAILURE_NONE;
	else if (reading->scan)
		scan_file(&file, reading->sink);
	else if (each_module(&file, reading->sink, fill_slots) == 0) /* calls cross modules */
		put_file(&file, reading->sink, give_live);
	else /* the refusal may have been another file's */
		is_done = input_status(reading->in) < 0;
	raw_file_free(&file);
	return is_done;
}

int raw_read(const struct reading *reading)
{
	struct input *in = reading->in;
	struct raw_file file;

	if ((reading->sink->fills_slots || reading->scan) && reading->slot_cache &&
	    read_with_slots(reading))
		return input_status(in);
	if (input_may_continue(in, raw_file_load(&file, reading, reading->cache)))
		put_file(&file, reading->sink, give_all);
	raw_file_free(&file);
	return input_status(in);
}
