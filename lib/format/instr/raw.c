#include "format/instr/raw.h"

#include "format/instr/blocks.h"
#include "format/instr/raw_file.h"

/* `names` is the table of the profile that the layout is bound to, if it is. */
static struct name function_name(const struct raw_layout *layout, size_t function,
				 const struct name_table *names)
{
	return names ? *name_at(names, layout->bindings[function].func->name)
		     : layout->names[function];
}

static struct name target_name(const struct raw_layout *layout, const struct value *value,
			       const struct name_table *names)
{
	if (value->kind == VALUE_ICALL && value->key)
		return function_name(layout, (size_t)value->key - 1, names);
	return name_table_resolve(&layout->vtable_names, value->key);
}

struct first_call {
	uint64_t time, stored_hash;
	struct name name;
};

static int compare_first_calls(const void *left, const void *right)
{
	const struct first_call *a = left;
	const struct first_call *b = right;

	return a->time != b->time ? COMPARE(a->time, b->time)
				  : COMPARE(a->stored_hash, b->stored_hash);
}

/* The timestamps of all modules make one trace. */
static int put_trace(const struct raw_file *file, const struct name_table *names, uint64_t weight,
		     struct sink *sink)
{
	ARRAY(struct first_call) calls = { 0 };

	for (size_t m = 0; m < file->modules.count; m++) {
		const struct raw_part *part = &file->modules.items[m].part;
		const struct raw_layout *layout = file->modules.items[m].layout;

		for (size_t i = 0; raw_timestamp_counters(part) && i < layout->count; i++) {
			const struct raw_function *function = &layout->functions[i];
			uint64_t time = function->counter_count
						? load64(section_start(&part->counters) +
								 function->counters_at,
							 part->big_endian)
						: 0;

			if (time != 0 && time != UINT64_MAX)
				ARRAY_PUSH(calls,
					   (struct first_call){ time, function->name_hash,
								function_name(layout, i, names) });
		}
	}
	if (calls.count == 0)
		return 0;
	struct name *order = allocate(calls.count, sizeof *order);
	struct record record = {
		.type = RECORD_TRACE, .count = weight, .names = order, .name_count = calls.count
	};

	ARRAY_SORT(calls, compare_first_calls);
	for (size_t i = 0; i < calls.count; i++)
		order[i] = calls.items[i].name;
	int status = sink_put(sink, &record, file->in->report);

	free(order);
	free(calls.items);
	return status;
}

const char absent_values_kind[] =
	"%s: value data is absent, as it is in continuous mode and from the buffer interface; the counters are complete";

static void warn_of_losses(const struct raw_file *file)
{
	for (size_t i = 0; i < file->modules.count && input_status(file->in) == 0; i++) {
		const struct raw_part *part = &file->modules.items[i].part;

		if (part->correlation && !part->correlation->has_bitmaps &&
		    cursor_left(&part->bitmaps))
			report_warning(
				file->in->report,
				"%s: its MC/DC bitmaps are left out, since %s does not describe them",
				file->in->name, part->correlation->program);
	}
	if (file->lacks_values && input_status(file->in) == 0)
		report_warning(file->in->report, absent_values_kind, file->in->name);
}

static void prefetch_targets(const struct raw_layout *layout, const struct value *soon,
			     const struct value *later)
{
	if (soon->kind == VALUE_ICALL && soon->key)
		bytes_prefetch(layout->names[soon->key - 1].text);
	if (later->kind == VALUE_ICALL && later->key)
		__builtin_prefetch(&layout->names[later->key - 1]);
}

static int put_values(const struct raw_module *module, const struct value_range *range,
		      const struct record *func, struct sink *sink, struct report *report)
{
	enum { AHEAD = 8 };

	for (size_t i = range->first; i < range->first + range->count; i++) {
		const struct value *value = &module->values.items[i];
		struct name target = target_name(module->layout, value, NULL);
		struct record record = value_record(func, value, &target);

		if (i + 2 * AHEAD < module->values.count)
			prefetch_targets(module->layout, value + AHEAD, value + 2 * AHEAD);
		if (sink_put(sink, &record, report) < 0)
			return -1;
	}
	return 0;
}

static int put_function(struct raw_file *file, const struct raw_module *module, size_t function,
			const struct value_range *range, struct record *func, struct sink *sink)
{
	struct report *report = file->in->report;

	func->name = module->layout->names[function];
	func->hash = module->layout->functions[function].hash;
	func->traits = raw_traits(module, function);
	func->counters = raw_counts(file, module, function);
	func->counter_count = raw_count_of(module, function);
	if (sink_put(sink, func, report) < 0 ||
	    (range && put_values(module, range, func, sink, report) < 0))
		return -1;
	if (module->layout->functions[function].bitmap_len) {
		struct record bitmap = record_beside(func, RECORD_BITMAP);

		bitmap.bytes = raw_bitmap(module, function);
		if (sink_put(sink, &bitmap, report) < 0)
			return -1;
	}
	if (module->layout->uniform_len == 0)
		return 0;
	struct record uniform = *func;

	uniform.type = RECORD_UNIFORM;
	uniform.counters = raw_uniform_counts(file, module, function);
	return sink_put(sink, &uniform, report);
}

static int put_module(struct raw_file *file, const struct raw_module *module, struct sink *sink)
{
	struct record func = { .type = RECORD_FUNC }; /* cleared once, since that takes time */
	size_t next_wild = 0;
	size_t next_range = 0;

	if (read_build_ids(module->part.build_ids, file->in, sink) < 0)
		return -1;
	for (size_t i = 0; i < module->layout->count; i++) {
		const struct value_range *range = NULL;

		if (next_range < module->ranges.count &&
		    module->ranges.items[next_range].function == i)
			range = &module->ranges.items[next_range++];
		if (next_wild < module->wild.count && module->wild.items[next_wild] == i)
			next_wild++;
		else if (module->layout->functions[i].counter_count &&
			 put_function(file, module, i, range, &func, sink) < 0)
			return -1;
	}
	return put_vtable_names(&module->layout->vtable_names, sink, file->in->report);
}

int raw_read(struct input *in, struct raw_cache *cache, struct sink *sink)
{
	struct raw_file file;

	if (input_may_continue(in, raw_file_load(&file, in, cache))) {
		size_t done = 0;

		warn_of_losses(&file);
		while (done < file.modules.count &&
		       put_module(&file, &file.modules.items[done], sink) == 0)
			done++;
		if (done == file.modules.count)
			put_trace(&file, NULL, 1, sink);
	}
	raw_file_free(&file);
	return input_status(in);
}

/* Give each function of a new binary its place in the profile, with all that never changes. */
static void bind_layout(const struct raw_module *module, struct profile_adder *adder,
			struct report *report)
{
	struct raw_layout *layout = module->layout;
	struct profile *profile = adder->profile;
	name_id ids[NAME_BATCH];

	layout->bindings = allocate(layout->count, sizeof *layout->bindings);
	index_reserve(&profile->names.by_hash, layout->count);
	name_table_adopt(&profile->names, &layout->texts, layout->names, layout->count);
	for (size_t i = 0; i < layout->count; i++) {
		struct func_traits traits = raw_traits(module, i);
		struct binding *binding = &layout->bindings[i];

		if (i % NAME_BATCH == 0) {
			size_t count = (size_t)min_u64(NAME_BATCH, layout->count - i);

			name_table_add_batch(&profile->names, layout->names + i, count, ids);
			counters_prefetch(&profile->counters, ids, count);
		}
		binding->func = counters_func(&profile->counters, ids[i % NAME_BATCH],
					      layout->functions[i].hash);
		binding->array = counters_array(&profile->counters, binding->func, &traits,
						raw_count_of(module, i));
	}

	put_vtable_names(&layout->vtable_names, &adder->sink, report);
	raw_layout_drop_names(layout);
}

static uint64_t *weigh(uint64_t *counts, size_t count, uint64_t weight)
{
	for (size_t i = 0; weight != 1 && i < count; i++)
		counts[i] = saturating_multiply(counts[i], weight);
	return counts;
}

/* Turn call targets into the hashes of their names, which takes no lock unless they are respelled. */
static void hash_targets(struct raw_module *module, const struct name_table *respelled)
{
	for (size_t i = 0; i < module->values.count; i++) {
		struct value *value = &module->values.items[i];

		if (value->kind == VALUE_ICALL && value->key)
			value->key = respelled
					     ? target_name(module->layout, value, respelled).hash
					     : module->layout->functions[value->key - 1].name_hash;
	}
}

static void add_values(const struct raw_module *module, struct profile *profile, uint64_t weight)
{
	enum { AHEAD = 4 };
	const struct binding *bindings = module->layout->bindings;

	for (size_t r = 0; r < module->ranges.count; r++) {
		const struct value_range *range = &module->ranges.items[r];

		if (r + 3 * AHEAD < module->ranges.count) {
			const struct extras *soon = bindings[range[AHEAD].function].func->extras;

			__builtin_prefetch(bindings[range[3 * AHEAD].function].func);
			__builtin_prefetch(bindings[range[2 * AHEAD].function].func->extras);
			if (soon)
				bytes_prefetch(bytes_of(soon->values,
							soon->value_count * sizeof *soon->values));
		}
		for (size_t i = 0; i < range->count; i++) {
			struct value value = module->values.items[range->first + i];

			value.count = saturating_multiply(value.count, weight);
			counters_add_value(&profile->counters, bindings[range->function].func,
					   &value);
		}
	}
}

static void add_counts(struct raw_file *file, const struct raw_module *module, uint64_t weight)
{
	enum { AHEAD = 8 };
	const struct raw_layout *layout = module->layout;
	const uint32_t *live = module->live.items;

	for (size_t i = 0; i < module->live.count; i++) {
		size_t count = raw_count_of(module, live[i]);

		if (i + 2 * AHEAD < module->live.count) {
			const struct raw_function *soon = &layout->functions[live[i + AHEAD]];
			size_t size = soon->counter_count * raw_counter_size(&module->part);

			__builtin_prefetch(&layout->functions[live[i + 2 * AHEAD]]);
			__builtin_prefetch(&layout->bindings[live[i + 2 * AHEAD]]);
			bytes_prefetch(
				bytes_of(layout->bindings[live[i + AHEAD]].array->counters, size));
			bytes_prefetch(bytes_of(
				section_start(&module->part.counters) + soon->counters_at, size));
		}
		raw_pace(file->in, 4 * i + 3);
		add_counters(layout->bindings[live[i]].array->counters,
			     weigh(raw_counts(file, module, live[i]), count, weight), count);
	}
}

static void add_attachments(struct raw_file *file, const struct raw_module *module,
			    struct counter_store *store, uint64_t weight)
{
	const struct raw_layout *layout = module->layout;

	for (size_t i = 0; i < layout->with_bitmaps.count; i++) {
		size_t function = layout->with_bitmaps.items[i];
		struct record bitmap = { .type = RECORD_BITMAP,
					 .bytes = raw_bitmap(module, function) };

		counters_attach(store, layout->bindings[function].func, &bitmap);
	}
	for (size_t i = 0; layout->uniform_len && i < layout->count; i++) {
		struct record uniform = { .type = RECORD_UNIFORM,
					  .counter_count = raw_count_of(module, i) };

		uniform.counters =
			weigh(raw_uniform_counts(file, module, i), uniform.counter_count, weight);
		counters_attach(store, layout->bindings[i].func, &uniform);
	}
}

static void add_module(struct raw_file *file, struct raw_module *module,
		       struct profile_adder *adder, uint64_t weight)
{
	bool respelled = func_traits_have_old_spelling(&module->part.traits);

	if (!respelled)
		hash_targets(module, NULL);
	struct input_pos place = adder_lock(adder);
	struct profile *profile = adder->profile;

	if (!module->layout->bindings)
		bind_layout(module, adder, file->in->report);
	if (respelled)
		hash_targets(module, &profile->names);
	if (module->layout->count)
		kinds_note_func(&profile->kinds, &module->part.traits, &place);
	read_build_ids(module->part.build_ids, file->in, &adder->sink);
	add_counts(file, module, weight);

	add_values(module, profile, weight);
	add_attachments(file, module, &profile->counters, weight);
}

bool raw_add(struct input *in, struct raw_cache *cache, struct profile_adder *adder,
	     uint64_t weight)
{
	struct raw_file file;
	bool sound = raw_file_load(&file, in, cache) == 0;

	if (sound) {
		for (size_t i = 0; i < file.modules.count; i++)
			add_module(&file, &file.modules.items[i], adder, weight);
		put_trace(&file, &adder->profile->names, weight, &adder->sink);
		adder_unlock(adder);
		warn_of_losses(&file);
	}
	in->report->failure = FAILURE_NONE;
	raw_file_free(&file);
	return sound;
}
