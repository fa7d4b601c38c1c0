/* The functions of an indexed file. They are taken in batches, whose names are hashed at once. */
#include "base/md5.h"
#include "format/instr/blocks.h"
#include "format/instr/indexed_file.h"

/* A function that has been checked, as it lies in the file. */
struct stored_function {
	size_t item; /* of the batch */
	uint64_t hash;
	struct bytes counters, bitmap, uniformity;
	uint16_t sites[VALUE_KINDS];
	size_t first_value, value_count;
};

struct batch {
	const struct indexed_file *file;
	const struct input *in;
	struct name item_names[NAME_BATCH];
	ARRAY(struct stored_function) functions;
	value_list values;
	/* What a record points to. */
	ARRAY(uint64_t) counters;
	struct buffer bitmap;
	struct arena scratch;
};

static struct name item_name(const struct indexed_file *file, const struct table_item *item,
			     struct arena *scratch)
{
	struct name name = { item->key, item->hash };

	return file->old_spelling ? name_in_new_spelling(name, scratch) : name;
}

struct name indexed_function_named(const struct indexed_file *file, uint64_t hash,
				   const struct sink *sink, struct arena *scratch)
{
	bool sound = input_status(file->in) == 0;
	struct table_item item;

	if ((sink->resolves_hashes && !file->old_spelling && sound) ||
	    !table_find(&file->table, hash, &item) ||
	    (!sound && md5_hash(item.key.data, item.key.len) != hash))
		return name_of_hash(hash);
	return item_name(file, &item, scratch);
}

static struct bytes read_packed_bytes(struct cursor *c, const char *field)
{
	uint64_t len = cursor_u64(c, field);
	struct bytes bytes = cursor_bytes(c, len, field);

	cursor_bytes(c, padding_of(len), field);
	return bytes;
}

static struct bytes bitmap_of(struct batch *b, const struct stored_function *function)
{
	if (b->file->version >= V_PACKED_BITMAPS)
		return function->bitmap;
	b->bitmap.len = 0;
	for (size_t i = 0; i < function->bitmap.len; i += 8)
		put_byte(&b->bitmap, function->bitmap.data[i]);
	return buffer_bytes(&b->bitmap);
}

static int read_function(struct batch *b, struct cursor *c, size_t item)
{
	size_t start = c->pos;

	ARRAY_RESERVE(b->functions, b->functions.count + 1);
	struct stored_function *function = &b->functions.items[b->functions.count];

	function->item = item;
	function->hash = cursor_u64(c, "a function's hash");
	uint64_t count = b->file->version >= V_SEVERAL_HASHES
				 ? cursor_u64(c, "the number of counters")
				 : cursor_left(c) / 8;

	function->counters = cursor_array(c, count, 8, "the counters");
	function->bitmap = function->uniformity = bytes_of(NULL, 0);
	if (b->file->version >= V_PACKED_BITMAPS) {
		function->bitmap = read_packed_bytes(c, "a bitmap");
		function->uniformity = read_packed_bytes(c, "the uniformity bits");
	} else if (b->file->version >= V_BITMAPS) {
		function->bitmap = cursor_array(c, cursor_u64(c, "a bitmap"), 8, "a bitmap");
	}
	if (cursor_check(c, b->in) < 0)
		return -1;
	if (count == 0)
		return damage_at(b->in, start, "%s has no counters",
				 name_excerpt(&b->item_names[item]).text);
	memset(function->sites, 0, sizeof function->sites);
	function->first_value = b->values.count;
	if (b->file->version >= V_VALUES &&
	    read_value_block(c, b->in, function->sites, &b->values) < 0)
		return -1;
	function->value_count = b->values.count - function->first_value;
	if (function->value_count && !b->in->verbatim)
		rank_unknown_targets(b->values.items + function->first_value,
				     function->value_count);
	b->functions.count++;
	return 0;
}

/* Check the items, and list their functions. */
static int read_batch(struct batch *b, struct table_item *items, size_t count, bool check_names)
{
	struct bytes keys[NAME_BATCH];
	uint64_t hashes[NAME_BATCH];

	b->functions.count = b->values.count = 0;
	arena_reset(&b->scratch);
	for (size_t i = 0; i < count; i++)
		keys[i] = items[i].key;
	if (check_names)
		md5_hash_many(keys, count, hashes);
	for (size_t i = 0; i < count; i++) {
		int status = 0;

		b->item_names[i] = item_name(b->file, &items[i], &b->scratch);
		if (check_names && hashes[i] != items[i].hash)
			status = damage_at(b->in, items[i].offset,
					   "the name \"%s\" does not match its stored MD5",
					   excerpt(keys[i]).text);
		for (bool first = true; status == 0 && (first || cursor_left(&items[i].data));
		     first = false)
			status = read_function(b, &items[i].data, i);
		if (!input_may_continue(b->in, status))
			return -1;
	}
	return 0;
}

/* Leaves the counters in b->counters. */
static struct func_traits load_function(struct batch *b, const struct stored_function *function)
{
	struct func_traits traits = b->file->traits;
	size_t count = function->counters.len / 8;

	ARRAY_RESERVE(b->counters, count);
	b->counters.count = count;
	for (size_t i = 0; i < count; i++)
		b->counters.items[i] = load_le64(function->counters.data + 8 * i);
	memcpy(traits.sites, function->sites, sizeof traits.sites);
	if (!b->in->verbatim)
		traits.pseudo_count = (uint8_t)take_pseudo_count(b->counters.items, count);
	return traits;
}

static int put_bytes_beside(struct batch *b, const struct record *func, enum record_type type,
			    struct bytes bytes, struct sink *sink)
{
	if (bytes.len == 0)
		return 0;
	struct record record = record_beside(func, type);

	record.bytes = bytes;
	return sink_put(sink, &record, b->in->report);
}

static int put_function(struct batch *b, const struct stored_function *function, struct sink *sink)
{
	struct record func = { .type = RECORD_FUNC,
			       .name = b->item_names[function->item],
			       .hash = function->hash,
			       .traits = load_function(b, function) };

	func.counters = b->counters.items;
	func.counter_count = b->counters.count;
	if (sink_put(sink, &func, b->in->report) < 0)
		return -1;
	for (size_t i = 0; i < function->value_count; i++) {
		const struct value *value = &b->values.items[function->first_value + i];
		struct name target =
			value->kind == VALUE_ICALL
				? indexed_function_named(b->file, value->key, sink, &b->scratch)
				: name_table_resolve(&b->file->vtable_names, value->key);
		struct record record = value_record(&func, value, &target);

		if (sink_put(sink, &record, b->in->report) < 0)
			return -1;
	}
	if (put_bytes_beside(b, &func, RECORD_BITMAP, bitmap_of(b, function), sink) < 0)
		return -1;
	return put_bytes_beside(b, &func, RECORD_UNIBITS, function->uniformity, sink);
}

/* The fast way to what put_function does to a profile. Other threads parse meanwhile. */
static void add_batch(struct batch *b, size_t item_count, struct profile_adder *adder)
{
	struct input_pos place = adder_lock(adder);
	struct profile *profile = adder->profile;
	struct counter_store *store = &profile->counters;
	name_id ids[NAME_BATCH];

	kinds_note_func(&profile->kinds, &b->file->traits, &place);
	name_table_add_batch(&profile->names, b->item_names, item_count, ids);
	counters_prefetch(store, ids, item_count);
	for (size_t f = 0; f < b->functions.count; f++) {
		const struct stored_function *function = &b->functions.items[f];

		if (function->bitmap.len || function->uniformity.len) {
			put_function(b, function, &adder->sink);
			continue;
		}
		struct func_traits traits = load_function(b, function);
		struct func *func = counters_func(store, ids[function->item], function->hash);
		struct counter_array *array =
			counters_array(store, func, &traits, b->counters.count);

		if (array)
			add_counters(array->counters, b->counters.items, b->counters.count);
		for (size_t i = 0; i < function->value_count; i++)
			counters_add_value(store, func,
					   &b->values.items[function->first_value + i]);
	}
	adder_unlock(adder);
}

static int put_batch(struct batch *b, struct sink *sink)
{
	for (size_t i = 0; sink && i < b->functions.count; i++)
		if (put_function(b, &b->functions.items[i], sink) < 0)
			return -1;
	return 0;
}

static int walk_functions(const struct indexed_file *file, struct table_reader *walk,
			  bool check_names, struct sink *sink, struct profile_adder *adder)
{
	enum { RELEASE_EVERY = 4 << 20 };
	struct batch b = { .file = file, .in = walk->in };
	struct table_item items[NAME_BATCH];
	size_t released = 0;
	int status;

	do {
		size_t count = 0;

		while (count < NAME_BATCH && (status = table_next(walk, &items[count])) > 0)
			count++;
		if (count == 0)
			break;
		if (read_batch(&b, items, count, check_names) < 0 || put_batch(&b, sink) < 0)
			status = -1;
		else if (adder)
			add_batch(&b, count, adder);
		if (walk->items.pos - released > RELEASE_EVERY) {
			input_release(walk->in);
			released = walk->items.pos;
		}
	} while (status > 0);
	free(b.functions.items);
	free(b.values.items);
	free(b.counters.items);
	buffer_free(&b.bitmap);
	arena_free(&b.scratch);
	return status;
}

/* Names are checked in the trial, but a salvage must find the bad ones again. */
int indexed_read_functions(const struct indexed_file *file, struct sink *sink)
{
	struct table_reader walk = file->table;

	return walk_functions(file, &walk, !sink || input_status(file->in) < 0, sink, NULL);
}

int indexed_add_functions(const struct indexed_file *file, struct table_reader *walk,
			  struct profile_adder *adder, bool check_names)
{
	return walk_functions(file, walk, check_names, NULL, adder);
}
