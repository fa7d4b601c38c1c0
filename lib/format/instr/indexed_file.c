#include "format/instr/indexed_file.h"

#include <inttypes.h>

#include "format/instr/blocks.h"
#include "format/instr/normalize.h"
#include "model/namer.h"

static void reach(struct indexed_file *file, uint64_t end)
{
	file->end = (size_t)max_u64(file->end, end);
}

static struct cursor section_at(const struct indexed_file *file, uint64_t offset, const char *field)
{
	struct cursor whole = cursor_over(input_bytes(file->in));

	return cursor_at(&whole, offset, field);
}

static void skip_summary(struct indexed_file *file, struct cursor *c)
{
	uint64_t fields = cursor_u64(c, "the summary");
	uint64_t cutoffs = cursor_u64(c, "the summary");

	cursor_array(c, fields, 8, "the summary");
	cursor_array(c, cutoffs, 24, "the summary");
	file->lacks_cutoffs |= cutoffs == 0;
}

static int read_header(struct indexed_file *file, struct cursor *c)
{
	cursor_u64(c, "the header");
	uint64_t word = cursor_u64(c, "the header");
	uint32_t flags = (uint32_t)(word >> 32);

	file->version = (uint32_t)word;
	if (!c->missing && (file->version < 1 || file->version > NEWEST_INDEXED))
		return damage_at(file->in, 8,
				 "unknown indexed version %u; versions 1 to %d are known",
				 file->version, NEWEST_INDEXED);
	cursor_u64(c, "the header");
	uint64_t hash_type = cursor_u64(c, "the header");

	if (hash_type != 0)
		return damage_at(file->in, 24, "unknown hash type %" PRIu64, hash_type);
	for (int i = 0; i < SECTIONS; i++)
		if (file->version >= section_since[i])
			file->offsets[i] = cursor_u64(c, "the header");
	if (file->version >= V_SUMMARY)
		skip_summary(file, c);
	if (file->version >= V_SUMMARY && flags & FLAG_CS)
		skip_summary(file, c);
	file->has_heap = flags & FLAG_HEAP && file->version >= V_HEAP;

	file->traits.flags = flags & ~FLAGS_OF_FILE;
	file->traits.source_version = indexed_version_id(file->version);
	file->spelling = spelling_of(&file->traits);
	return cursor_check(c, file->in);
}

/* A section that starts with its size. */
static struct cursor sized_section(struct indexed_file *file, enum section section,
				   const char *field)
{
	struct cursor c = section_at(file, file->offsets[section], field);
	uint64_t size = cursor_u64(&c, field);
	struct cursor content = cursor_section(&c, size, field);

	if (section == SECTION_VTABLE_NAMES)
		cursor_bytes(&c, padding_of(size), field);
	reach(file, c.pos);
	return c.missing ? c : content;
}

static int read_ids(struct indexed_file *file, struct sink *sink)
{
	if (file->version < V_BUILD_IDS)
		return 0;
	struct cursor c = sized_section(file, SECTION_BUILD_IDS, "the binary ids");

	return cursor_check(&c, file->in) < 0 ? -1 : read_build_ids(c, file->in, sink);
}

int indexed_build_ids(struct input *in, struct sink *sink)
{
	struct cursor c = cursor_over(input_bytes(in));
	struct indexed_file file = { .in = in };

	return read_header(&file, &c) < 0 ? -1 : read_ids(&file, sink);
}

static int read_vtable_names(struct indexed_file *file, struct sink *sink)
{
	if (sink)
		return put_stored_vtable_names(sink, &file->vtable_names, file->spelling,
					       file->in->report);
	if (file->version < V_VTABLES)
		return 0;
	struct cursor c = sized_section(file, SECTION_VTABLE_NAMES, "the vtable names");

	return cursor_check(&c, file->in) < 0 ? -1
					      : read_name_chunks(c, file->in, &file->vtable_names);
}

bool indexed_needs_names(const struct indexed_file *file, const struct sink *sink)
{
	return !sink->resolves_hashes || file->spelling == SPELLING_OLD ||
	       input_status(file->in) < 0;
}

struct name indexed_function_named(const struct indexed_file *file, uint64_t hash)
{
	struct table_item item;

	if (!table_find(&file->table, hash, &item) ||
	    (input_status(file->in) < 0 && md5_hash(item.key.data, item.key.len) != hash))
		return name_of_hash(hash);
	return (struct name){ item.key, hash };
}

static int read_trace(struct indexed_file *file, struct cursor *c, struct sink *sink)
{
	uint64_t weight = cursor_u64(c, "a trace");
	struct bytes hashes = cursor_array(c, cursor_u64(c, "a trace"), 8, "a trace");

	if (cursor_check(c, file->in) < 0)
		return -1;
	if (!sink)
		return 0;
	struct name *names = allocate(hashes.len / 8, sizeof *names);

	for (size_t i = 0; i < hashes.len / 8; i++) {
		uint64_t hash = load_le64(hashes.data + 8 * i);

		names[i] = indexed_needs_names(file, sink) ? indexed_function_named(file, hash)
							   : name_of_hash(hash);
	}
	int status = put_stored_trace(sink, weight, names, hashes.len / 8, file->spelling,
				      file->in->report);

	free(names);
	return status;
}

static int read_traces(struct indexed_file *file, struct sink *sink)
{
	if (file->version < V_TRACES || !(file->traits.flags & FLAG_TEMPORAL))
		return 0;
	struct cursor c = section_at(file, file->offsets[SECTION_TRACES], "the traces");
	uint64_t count = cursor_u64(&c, "the traces");
	uint64_t seen = cursor_u64(&c, "the traces");
	struct record untraced = { .type = RECORD_UNTRACED, .count = seen - count };

	for (uint64_t i = 0; i < count; i++)
		if (read_trace(file, &c, sink) < 0)
			return -1;
	if (cursor_check(&c, file->in) < 0)
		return -1;
	reach(file, c.pos);
	return sink && seen > count ? sink_put(sink, &untraced, file->in->report) : 0;
}

/* The heap section has only hashes, and the counters beside it have names. */
static void name_heap_functions(struct indexed_file *file)
{
	struct input quiet = *file->in;
	struct table_reader walk = file->table;
	struct arena scratch = { 0 };

	quiet.report = &(struct report){ 0 };
	walk.in = &quiet;
	for (struct table_item item; table_next(&walk, &item) > 0; arena_reset(&scratch))
		add_linkage_names(&file->heap.names,
				  normal_name(name_of(item.key), file->spelling, &scratch).text);
	arena_free(&scratch);
}

static int read_heap(struct indexed_file *file, struct sink *sink)
{
	if (!file->has_heap)
		return 0;
	file->heap.traits.container = (uint8_t)file->version;
	if (!sink)
		return heap_section_read(&file->heap, file->in, file->offsets[SECTION_HEAP],
					 &file->end);
	if (file->heap.sites.count)
		name_heap_functions(file);
	return heap_data_put(&file->heap, sink, file->in->report);
}

static void check_end(const struct indexed_file *file)
{
	struct cursor rest = section_at(file, file->end, "the end");

	cursor_skip_zeros(&rest);
	if (cursor_left(&rest))
		report_at_offset(
			file->in, rest.pos, "%s",
			indexed_has_magic(bytes_after(input_bytes(file->in), rest.pos))
				? "a second indexed profile: these cannot be concatenated, "
				  "so name each file"
				: "expected the end of the file");
}

int indexed_read_sections(struct indexed_file *file, struct sink *sink)
{
	static int (*const steps[])(struct indexed_file *,
				    struct sink *) = { read_ids, read_vtable_names, read_traces,
						       read_heap };

	for (size_t i = 0; i < COUNT_OF(steps); i++)
		if (!input_may_continue(file->in, steps[i](file, sink)))
			return -1;
	if (!sink)
		check_end(file);
	return input_status(file->in);
}

int indexed_open(struct indexed_file *file, struct input *in)
{
	struct cursor c = cursor_over(input_bytes(in));

	*file = (struct indexed_file){ .in = in };
	if (read_header(file, &c) < 0 ||
	    !input_may_continue(in,
				table_open(&file->table, in, c, file->offsets[SECTION_TABLE], 0)))
		return -1;
	reach(file, file->offsets[SECTION_TABLE] + 16 + file->table.buckets.len);
	return 0;
}

void indexed_close(struct indexed_file *file)
{
	name_table_free(&file->vtable_names);
	heap_data_free(&file->heap);
}
