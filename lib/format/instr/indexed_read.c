#include "format/instr/indexed_read.h"

#include "format/instr/blocks.h"
#include "format/instr/normalize.h"
#include "profile/summary.h"

struct reader {
	const struct indexed_file *file;
	const struct input *in;
	struct sink *sink;
	struct counter_batch batch;
	/* What the batch points to. */
	struct arena arena;
	value_list values;
};

static struct bytes read_packed_bytes(struct cursor *c, const char *field)
{
	uint64_t len = cursor_u64(c, field);
	struct bytes bytes = cursor_bytes(c, len, field);

	cursor_bytes(c, padding_of(len), field);
	return bytes;
}

static int flush(struct reader *r)
{
	struct value *values = r->values.items;

	for (size_t i = 0; values && i < r->batch.count; values += r->batch.funcs[i++].value_count)
		r->batch.funcs[i].values = values;
	int status =
		r->sink ? put_stored_counters(r->sink, &r->batch, r->file->spelling, r->in) : 0;

	r->batch.count = r->values.count = 0;
	arena_reset(&r->arena);
	return status;
}

/* Before they were packed, each byte of a bitmap took a word. */
static struct bytes read_bitmap_words(struct reader *r, struct cursor *c)
{
	struct bytes words = cursor_array(c, cursor_u64(c, "a bitmap"), 8, "a bitmap");
	unsigned char *bytes = words.len ? arena_allocate(&r->arena, words.len / 8) : NULL;

	for (size_t i = 0; i < words.len / 8; i++)
		bytes[i] = words.data[8 * i];
	return bytes_of(bytes, words.len / 8);
}

/* Appends the function to the batch, which is not full. */
static int parse_function(struct reader *r, struct cursor *c, const struct table_item *item)
{
	unsigned version = r->file->version;
	size_t start = c->pos;
	size_t first_value = r->values.count;
	struct func_counts *func =
		start_func_counts(&r->batch, (struct name){ item->key, item->hash },
				  cursor_u64(c, "a function's hash"));
	uint64_t count = version >= V_SEVERAL_HASHES ? cursor_u64(c, "the number of counters")
						     : cursor_left(c) / 8;
	struct bytes counters = cursor_array(c, count, 8, "the counters");

	if (version >= V_PACKED_BITMAPS) {
		func->bitmap = read_packed_bytes(c, "a bitmap");
		func->unibits = read_packed_bytes(c, "the uniformity bits");
	} else if (version >= V_BITMAPS) {
		func->bitmap = read_bitmap_words(r, c);
	}
	if (cursor_check(c, r->in) < 0)
		return -1;
	if (count == 0)
		return damage_at(r->in, start, "%s has no counters",
				 name_excerpt(&func->name).text);
	func->traits = r->file->traits;
	if (version >= V_VALUES &&
	    read_value_block(c, r->in, func->traits.sites, r->sink ? &r->values : NULL) < 0)
		return -1;
	func->value_count = r->values.count - first_value;
	func->counter_count = r->sink ? (size_t)count : 0;
	func->counters = arena_allocate(&r->arena, func->counter_count * sizeof *func->counters);
	for (size_t i = 0; i < func->counter_count; i++)
		func->counters[i] = load_le64(counters.data + 8 * i);
	return 0;
}

/* An item has all the functions of one name, and at least one. */
static int read_item(struct reader *r, struct table_item *item)
{
	do {
		if (r->batch.count == NAME_BATCH && flush(r) < 0)
			return -1;
		size_t values = r->values.count;

		if (parse_function(r, &item->data, item) < 0) {
			r->batch.count--;
			r->values.count = values;
			return -1;
		}
	} while (cursor_left(&item->data));
	return 0;
}

static int read_items(struct reader *r, struct table_item *items, size_t count, bool check_names)
{
	struct bytes keys[NAME_BATCH];
	uint64_t hashes[NAME_BATCH];

	for (size_t i = 0; i < count; i++)
		keys[i] = items[i].key;
	if (check_names)
		md5_hash_many(keys, count, hashes);
	for (size_t i = 0; i < count; i++) {
		int status = check_names && hashes[i] != items[i].hash
				     ? damage_at(r->in, items[i].offset,
						 "the name \"%s\" does not match its stored MD5",
						 excerpt(keys[i]).text)
				     : read_item(r, &items[i]);

		if (!input_may_continue(r->in, status))
			return -1;
	}
	return flush(r);
}

static struct name name_target(void *context, const struct value *value)
{
	const struct indexed_file *file = context;

	return value->kind == VALUE_ICALL ? indexed_function_named(file, value->key)
					  : name_table_resolve(&file->vtable_names, value->key);
}

int indexed_read_functions(const struct indexed_file *file, struct table_reader *walk,
			   bool check_names, struct sink *sink)
{
	enum { RELEASE_EVERY = 4 << 20 };
	struct func_counts funcs[NAME_BATCH];
	struct reader r = { file, walk->in, sink,
			    .batch = { .funcs = funcs, .context = (void *)file } };
	struct table_item items[NAME_BATCH];
	size_t released = 0;
	int status;

	r.batch.name_target = sink && indexed_needs_names(file, sink) ? name_target : NULL;
	do {
		size_t count = 0;

		while (count < NAME_BATCH && (status = table_next(walk, &items[count])) > 0)
			count++;
		if (count && read_items(&r, items, count, check_names) < 0)
			status = -1;
		if (walk->items.pos - released > RELEASE_EVERY) {
			input_release(walk->in);
			released = walk->items.pos;
		}
	} while (status > 0);
	free(r.values.items);
	arena_free(&r.arena);
	return status;
}

static int read_all_functions(const struct indexed_file *file, bool check_names, struct sink *sink)
{
	struct table_reader walk = file->table;

	return indexed_read_functions(file, &walk, check_names, sink);
}

int indexed_read(const struct reading *reading)
{
	struct input *in = reading->in;
	struct indexed_file file;
	bool one_pass = reading->failure_discards;
	int status = indexed_open(&file, in);

	file.heap.threads = reading->own_threads;
	/* The first of two passes checks the names, but a salvage must find the bad ones again. */
	if (status == 0 && input_may_continue(in, indexed_read_sections(&file, NULL)) &&
	    input_may_continue(in,
			       read_all_functions(&file, true, one_pass ? reading->sink : NULL)) &&
	    input_may_continue(in, indexed_read_sections(&file, reading->sink)) && !one_pass)
		read_all_functions(&file, input_status(in) < 0, reading->sink);
	if (file.lacks_cutoffs && input_status(in) == 0)
		report_flaw(in, NO_CUTOFFS);
	indexed_close(&file);
	return input_status(in);
}
