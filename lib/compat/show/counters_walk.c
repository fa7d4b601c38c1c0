#include "compat/show/counters_walk.h"

#include "format/instr/proftext_read.h"

/* Gathers the records of one function, which readers give one after another. */
struct gatherer {
	struct sink sink;
	struct counter_walk *walk;
	struct bytes name;
	struct output_func function; /* there is one if it has counters */
	value_list values[VALUE_KINDS];
	struct buffer bitmap;
	bool repeats_bitmaps; /* LLVM shows a text function that has none with the latest one */
	struct arena arena;
};

static void end_function(struct gatherer *g)
{
	value_list *all = &g->values[0];

	if (!g->function.array)
		return;
	for (int kind = 1; kind < VALUE_KINDS; kind++) {
		ARRAY_APPEND(*all, g->values[kind].items, g->values[kind].count);
		g->values[kind].count = 0;
	}
	g->function.values.values = all->items;
	g->function.values.count = all->count;
	g->function.bitmap = buffer_bytes(&g->bitmap);
	g->walk->visit(g->walk, g->name, &g->function);
	all->count = 0;
	if (!g->repeats_bitmaps)
		g->bitmap.len = 0;
	arena_reset(&g->arena);
}

static void start_function(struct gatherer *g, const struct record *func)
{
	size_t size = func->counter_count * sizeof *func->counters;
	struct counter_array *array = arena_zeroed(&g->arena, sizeof *array + size);

	array->length = (uint32_t)func->counter_count;
	memcpy(array->counters, func->counters, size);
	g->name = arena_keep(&g->arena, func->name.text);
	g->function = (struct output_func){ .hash = func->hash, .array = array };
	memcpy(g->function.values.sites, func->traits.sites, sizeof func->traits.sites);
	g->walk->flags = (g->walk->flags & FLAGS_OF_FILE) | func->traits.flags;
	if (g->walk->wants_traces && g->walk->flags & FLAG_TEMPORAL)
		name_table_add(&g->walk->names, &func->name);
}

static void add_value(struct gatherer *g, const struct record *record)
{
	struct value value = { .count = record->count,
			       .site = (uint16_t)record->site,
			       .kind = (uint8_t)value_kind_of(record->type) };

	value.key = value.kind == VALUE_MEMOP ? record->size
					      : name_table_keep(&g->walk->names, record->names);
	ARRAY_PUSH(g->values[value.kind], value);
}

static void add_trace(struct counter_walk *walk, const struct record *record)
{
	uint64_t *functions = arena_allocate(&walk->arena, record->name_count * sizeof *functions);

	for (size_t i = 0; i < record->name_count; i++)
		functions[i] = name_hash(&record->names[i]);
	ARRAY_PUSH(walk->traces, (struct trace){ record->count, functions, record->name_count });
	walk->traces_seen++;
}

static int gather(struct sink *sink, const struct record *record, struct report *report)
{
	struct gatherer *g = (struct gatherer *)sink;

	(void)report;
	if (record->type == RECORD_FUNC) {
		end_function(g);
		start_function(g, record);
	} else if (value_kind_of(record->type) != VALUE_KINDS && g->walk->wants_values) {
		add_value(g, record);
	} else if (record->type == RECORD_BITMAP) {
		g->bitmap.len = 0;
		put_bytes(&g->bitmap, record->bytes);
	} else if (record->type == RECORD_TRACE && g->walk->wants_traces) {
		add_trace(g->walk, record);
	} else if (record->type == RECORD_UNTRACED) {
		g->walk->traces_seen += record->count;
	} else if (record->type == RECORD_BUILDID) {
		put_hex_bytes(&g->walk->build_ids, record->bytes);
		put_byte(&g->walk->build_ids, '\n');
	}
	return 0;
}

int counter_walk_start(struct counter_walk *walk, struct profile_file *file)
{
	struct input *in = &file->in;

	if (file->format == &proftext_format)
		return input_read_all(in) < 0 ? -1 : proftext_read_flags(in, &walk->flags);
	while (input_bytes(in).len < 16 && !in->at_end)
		if (input_fill(in) < 0)
			return -1;
	uint64_t word = version_word(input_bytes(in));

	walk->flags = (uint32_t)(word >> 32);
	walk->version = (uint32_t)word;
	return 0;
}

int counter_walk_run(struct counter_walk *walk, struct profile_file *file)
{
	struct gatherer g = { .sink = { .put = gather,
					.resolves_hashes = !walk->wants_values,
					.as_stored = true },
			      .walk = walk,
			      .repeats_bitmaps = file->format == &proftext_format };

	profile_file_read(file,
			  (struct reading){ .sink = &g.sink, .largest_raw_count = UINT64_MAX }, 1);
	end_function(&g);
	if (file->format == &raw_format)
		walk->version |= (uint64_t)walk->flags << 32;
	for (int kind = 0; kind < VALUE_KINDS; kind++)
		free(g.values[kind].items);
	buffer_free(&g.bitmap);
	arena_free(&g.arena);
	return input_status(&file->in);
}

void counter_walk_free(struct counter_walk *walk)
{
	name_table_free(&walk->names);
	buffer_free(&walk->build_ids);
	free(walk->traces.items);
	arena_free(&walk->arena);
}
