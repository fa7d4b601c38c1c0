#include <inttypes.h>

#include "instr/indexed.h"
#include "ondisk/table_read.h"

/* Names are hashed, and announced to the sink, this many at a time. */
enum { BATCH = 128 };

struct reader {
	struct input *in;
	struct cursor file;
	unsigned version;
	struct func_traits traits;
	bool old_spelling;
	uint64_t offsets[SECTIONS];
	size_t end; /* of the sections read so far */
	struct table_reader table;
	struct name_table vtable_names;
	/* What a record points to. */
	ARRAY(uint64_t) counters;
	ARRAY(struct name) names;
	value_list values;
	struct buffer bitmap;
	struct arena scratch;
};

static void reach(struct reader *r, uint64_t end)
{
	r->end = (size_t)max_u64(r->end, end);
}

static void skip_summary(struct cursor *c)
{
	uint64_t fields = cursor_u64(c, "the summary");
	uint64_t cutoffs = cursor_u64(c, "the summary");

	cursor_array(c, fields, 8, "the summary");
	cursor_array(c, cutoffs, 24, "the summary");
}

static int read_header(struct reader *r, struct cursor *c)
{
	cursor_u64(c, "the header");
	uint64_t word = cursor_u64(c, "the header");
	uint32_t flags = (uint32_t)(word >> 32);

	r->version = (uint32_t)word;
	if (!c->missing && (r->version < 1 || r->version > NEWEST_INDEXED))
		return damage_at(r->in, 8, "unknown indexed version %u; versions 1 to %d are known",
				 r->version, NEWEST_INDEXED);
	cursor_u64(c, "the header");
	uint64_t hash_type = cursor_u64(c, "the header");

	if (hash_type != 0)
		return damage_at(r->in, 24, "unknown hash type %" PRIu64, hash_type);
	for (int i = 0; i < SECTIONS; i++)
		if (r->version >= section_since[i])
			r->offsets[i] = cursor_u64(c, "the header");
	if (r->version >= V_SUMMARY)
		skip_summary(c);
	if (r->version >= V_SUMMARY && flags & FLAG_CS)
		skip_summary(c);
	if (flags & FLAG_HEAP)
		return report_fatal(r->in->report, "%s: heap profiles are not supported",
				    r->in->name);
	r->traits.flags = flags & ~FLAGS_OF_FILE;
	r->traits.origin = origin_of_indexed(r->version);
	r->old_spelling = flags & FLAG_IR && origin_has_old_spelling(r->traits.origin);
	return cursor_check(c, r->in);
}

static struct name item_name(struct reader *r, const struct table_item *item)
{
	struct name name = { item->key, item->hash };

	return r->old_spelling ? name_in_new_spelling(name, &r->scratch) : name;
}

static struct name function_named(struct reader *r, uint64_t hash, const struct sink *sink)
{
	struct table_item item;

	if ((sink->resolves_hashes && !r->old_spelling && input_status(r->in) == 0) ||
	    !table_find(&r->table, hash, &item) ||
	    (input_status(r->in) < 0 && md5_hash(item.key.data, item.key.len) != hash))
		return name_of_hash(hash);
	return item_name(r, &item);
}

static struct bytes read_packed_bytes(struct cursor *c, const char *field)
{
	uint64_t len = cursor_u64(c, field);
	struct bytes bytes = cursor_bytes(c, len, field);

	cursor_bytes(c, padding_of(len), field);
	return bytes;
}

static struct bytes read_bitmap(struct reader *r, struct cursor *c)
{
	if (r->version >= V_PACKED_BITMAPS)
		return read_packed_bytes(c, "a bitmap");
	struct bytes words = cursor_array(c, cursor_u64(c, "a bitmap"), 8, "a bitmap");

	r->bitmap.len = 0;
	for (size_t i = 0; i < words.len; i += 8)
		put_byte(&r->bitmap, words.data[i]);
	return buffer_bytes(&r->bitmap);
}

static int put_bytes_beside(struct reader *r, const struct record *func, enum record_type type,
			    struct bytes bytes, struct sink *sink)
{
	if (bytes.len == 0)
		return 0;
	struct record record = record_beside(func, type);

	record.bytes = bytes;
	return sink_put(sink, &record, r->in->report);
}

static int put_values(struct reader *r, const struct record *func, struct sink *sink)
{
	if (r->values.count)
		rank_unknown_targets(r->values.items, r->values.count);
	for (size_t i = 0; i < r->values.count; i++) {
		const struct value *value = &r->values.items[i];
		struct name target = value->kind == VALUE_ICALL
					     ? function_named(r, value->key, sink)
					     : name_table_resolve(&r->vtable_names, value->key);
		struct record record = value_record(func, value, &target);

		if (sink_put(sink, &record, r->in->report) < 0)
			return -1;
	}
	return 0;
}

/* One of an item's functions. `func` has its name. A null sink only checks. */
static int read_function(struct reader *r, struct cursor *c, struct record *func, struct sink *sink)
{
	size_t start = c->pos;
	struct bytes bitmap = { 0 };
	struct bytes uniformity = { 0 };

	func->traits = r->traits;
	func->hash = cursor_u64(c, "a function's hash");
	uint64_t count = r->version >= V_SEVERAL_HASHES ? cursor_u64(c, "the number of counters")
							: cursor_left(c) / 8;
	struct bytes counters = cursor_array(c, count, 8, "the counters");

	if (r->version >= V_BITMAPS)
		bitmap = read_bitmap(r, c);
	if (r->version >= V_UNIFORMITY)
		uniformity = read_packed_bytes(c, "the uniformity bits");
	if (cursor_check(c, r->in) < 0)
		return -1;
	if (count == 0)
		return damage_at(r->in, start, "%s has no counters",
				 name_excerpt(&func->name).text);
	r->values.count = 0;
	if (r->version >= V_VALUES &&
	    read_value_block(c, r->in, func->traits.sites, sink ? &r->values : NULL) < 0)
		return -1;
	if (!sink)
		return 0;
	func->counter_count = (size_t)count;
	ARRAY_RESERVE(r->counters, func->counter_count);
	for (size_t i = 0; i < count; i++)
		r->counters.items[i] = load_le64(counters.data + 8 * i);
	func->counters = r->counters.items;
	func->traits.heat = (uint8_t)take_heat_mark(r->counters.items, func->counter_count);
	if (sink_put(sink, func, r->in->report) < 0 || put_values(r, func, sink) < 0 ||
	    put_bytes_beside(r, func, RECORD_BITMAP, bitmap, sink) < 0)
		return -1;
	return put_bytes_beside(r, func, RECORD_UNIBITS, uniformity, sink);
}

static int read_item(struct reader *r, struct table_item *item, struct record *func,
		     struct sink *sink)
{
	arena_reset(&r->scratch);
	func->name = sink ? item_name(r, item) : name_of(item->key);
	do {
		if (read_function(r, &item->data, func, sink) < 0)
			return -1;
	} while (cursor_left(&item->data));
	return 0;
}

static int read_batch(struct reader *r, struct table_item *items, size_t count, struct sink *sink)
{
	bool check_names = !sink || input_status(r->in) < 0;
	struct record func = { .type = RECORD_FUNC };
	struct bytes keys[BATCH];
	uint64_t hashes[BATCH];

	for (size_t i = 0; i < count; i++) {
		keys[i] = items[i].key;
		if (sink && sink->expect)
			sink->expect(sink, items[i].hash);
	}
	if (check_names)
		md5_hash_many(keys, count, hashes);
	for (size_t i = 0; i < count; i++) {
		int status = check_names && hashes[i] != items[i].hash
				     ? damage_at(r->in, items[i].offset,
						 "the name \"%s\" does not match its stored MD5",
						 excerpt(keys[i]).text)
				     : read_item(r, &items[i], &func, sink);

		if (!input_may_continue(r->in, status))
			return -1;
	}
	return 0;
}

static int read_functions(struct reader *r, struct sink *sink)
{
	struct table_reader walk = r->table;
	struct table_item items[BATCH];
	int status;

	do {
		size_t count = 0;

		while (count < BATCH && (status = table_next(&walk, &items[count])) > 0)
			count++;
		if (count && read_batch(r, items, count, sink) < 0)
			return -1;
	} while (status > 0);
	return status;
}

/* A section that starts with its size. */
static struct cursor sized_section(struct reader *r, enum section section, const char *field)
{
	struct cursor c = cursor_at(&r->file, r->offsets[section], field);
	uint64_t size = cursor_u64(&c, field);
	struct cursor content = cursor_section(&c, size, field);

	if (section == SECTION_VTABLE_NAMES)
		cursor_bytes(&c, padding_of(size), field);
	reach(r, c.pos);
	return c.missing ? c : content;
}

static int read_ids(struct reader *r, struct sink *sink)
{
	if (r->version < V_BUILD_IDS)
		return 0;
	struct cursor c = sized_section(r, SECTION_BUILD_IDS, "the binary ids");

	return cursor_check(&c, r->in) < 0 ? -1 : read_build_ids(c, r->in, sink);
}

static int read_vtable_names(struct reader *r, struct sink *sink)
{
	if (sink)
		return put_vtable_names(&r->vtable_names, sink, r->in->report);
	if (r->version < V_VTABLES)
		return 0;
	struct cursor c = sized_section(r, SECTION_VTABLE_NAMES, "the vtable names");

	return cursor_check(&c, r->in) < 0 ? -1 : read_name_chunks(c, r->in, &r->vtable_names);
}

static int read_trace(struct reader *r, struct cursor *c, struct sink *sink)
{
	struct record record = { .type = RECORD_TRACE, .count = cursor_u64(c, "a trace") };
	struct bytes hashes = cursor_array(c, cursor_u64(c, "a trace"), 8, "a trace");

	if (cursor_check(c, r->in) < 0)
		return -1;
	if (!sink)
		return 0;
	arena_reset(&r->scratch);
	r->names.count = 0;
	for (size_t i = 0; i < hashes.len; i += 8)
		ARRAY_PUSH(r->names, function_named(r, load_le64(hashes.data + i), sink));
	record.names = r->names.items;
	record.name_count = r->names.count;
	return sink_put(sink, &record, r->in->report);
}

static int read_traces(struct reader *r, struct sink *sink)
{
	if (r->version < V_TRACES || !(r->traits.flags & FLAG_TEMPORAL))
		return 0;
	struct cursor c = cursor_at(&r->file, r->offsets[SECTION_TRACES], "the traces");
	uint64_t count = cursor_u64(&c, "the traces");
	uint64_t seen = cursor_u64(&c, "the traces");
	struct record untraced = { .type = RECORD_UNTRACED, .count = seen - count };

	for (uint64_t i = 0; i < count; i++)
		if (read_trace(r, &c, sink) < 0)
			return -1;
	if (cursor_check(&c, r->in) < 0)
		return -1;
	reach(r, c.pos);
	return sink && seen > count ? sink_put(sink, &untraced, r->in->report) : 0;
}

static void read_sections(struct reader *r, struct sink *sink)
{
	static int (*const steps[])(struct reader *, struct sink *) = { read_ids, read_vtable_names,
									read_functions,
									read_traces };

	for (size_t i = 0; i < COUNT_OF(steps); i++)
		if (!input_may_continue(r->in, steps[i](r, sink)))
			break;
}

static void check_end(const struct reader *r)
{
	struct cursor rest = cursor_at(&r->file, r->end, "the end");

	cursor_skip_zeros(&rest);
	if (cursor_left(&rest))
		report_at_offset(
			r->in, rest.pos, "%s",
			indexed_has_magic(bytes_after(input_bytes(r->in), rest.pos))
				? "a second indexed profile: these cannot be concatenated, "
				  "so name each file"
				: "expected the end of the file");
}

int indexed_read(struct input *in, struct sink *sink)
{
	struct reader r = { .in = in, .file = cursor_over(input_bytes(in)) };
	struct cursor c = r.file;

	if (read_header(&r, &c) < 0)
		return -1;
	if (input_may_continue(in, table_open(&r.table, in, c, r.offsets[SECTION_TABLE], 0))) {
		reach(&r, r.offsets[SECTION_TABLE] + 16 + r.table.buckets.len);
		read_sections(&r, NULL);
		check_end(&r);
		if (input_may_continue(in, input_status(in)))
			read_sections(&r, sink);
	}
	name_table_free(&r.vtable_names);
	free(r.counters.items);
	free(r.names.items);
	free(r.values.items);
	buffer_free(&r.bitmap);
	arena_free(&r.scratch);
	return input_status(in);
}
