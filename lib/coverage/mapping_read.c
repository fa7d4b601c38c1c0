#include "coverage/mapping_read.h"

#include <inttypes.h>

#include "base/keyset.h"
#include "coverage/mapping_decode.h"
#include "format/ondisk/name_chunks.h"

enum { OLD_RECORD_SIZE = 20 };

/* Where a function's mapping is. Only the record that is kept of each name gets decoded. */
struct function_record {
	const unsigned char *base; /* what `offset` counts from */
	size_t offset;
	uint32_t size;
	struct file_table *table;
};

struct reader {
	struct mappings *mappings;
	struct object *object;
	struct input in; /* the object's, with the caller's report */
	struct arena scratch;
	struct keyset table_hashes;
	ARRAY(struct file_table *) tables; /* by the number of the hash */
	struct keyset name_hashes;
	ARRAY(struct function_record) records; /* likewise */
	size_t first;                          /* the function that goes with record 0 */
};

/* Positions are offsets in the file, unless the section had to be decompressed. */
static int open_section(struct reader *r, struct object_section *section, struct cursor *c)
{
	struct bytes file = input_bytes(&r->in);

	if (object_content(r->object, section, c, r->in.report) < 0)
		return -1;
	uintptr_t offset = (uintptr_t)c->data - (uintptr_t)file.data;

	if (offset < file.len) {
		c->data = file.data;
		c->pos += offset;
		c->end += offset;
	}
	return 0;
}

/* The last item of a section may lack its padding. */
static void skip_padding(struct cursor *c, size_t section_start)
{
	c->pos += (size_t)min_u64(padding_of(c->pos - section_start), cursor_left(c));
}

static struct cursor mapping_of(const struct function_record *record)
{
	return (struct cursor){ .data = record->base,
				.pos = record->offset,
				.end = record->offset + record->size };
}

struct record_head {
	uint64_t name_hash;
	uint32_t size;
	uint64_t hash;
};

static struct record_head read_head(struct cursor *c)
{
	struct record_head head;

	head.name_hash = cursor_u64(c, "a function's coverage record");
	head.size = cursor_u32(c, "a function's coverage record");
	head.hash = cursor_u64(c, "a function's coverage record");
	return head;
}

/* Take the function's mapping off *c. */
static int add_record(struct reader *r, struct record_head head, struct file_table *table,
		      struct cursor *c)
{
	struct function_record record = { c->data, c->pos, head.size, table };

	cursor_bytes(c, head.size, "a function's coverage mapping");
	if (cursor_check(c, &r->in) < 0)
		return -1;
	uint32_t id = keyset_add(&r->name_hashes, head.name_hash);

	if (id == r->records.count) {
		ARRAY_PUSH(r->records, record);
		ARRAY_PUSH(r->mappings->functions,
			   (struct function_mapping){ .name = name_of_hash(head.name_hash),
						      .hash = head.hash });
		return 0;
	}
	struct function_mapping *function = &r->mappings->functions.items[r->first + id];

	if (mapping_is_dummy(function->hash, mapping_of(&r->records.items[id])) &&
	    !mapping_is_dummy(head.hash, mapping_of(&record))) {
		r->records.items[id] = record;
		function->hash = head.hash;
	}
	return 0;
}

static int check_version(const struct reader *r, uint64_t version)
{
	if (version > NEWEST_MAPPING)
		return report_fatal(r->in.report,
				    "%s: coverage mapping version %" PRIu64
				    " is newer than this profpipe, which reads %d to %d",
				    r->in.name, version, OLDEST_MAPPING, NEWEST_MAPPING);
	if (version < OLDEST_MAPPING)
		return report_fatal(r->in.report,
				    "%s: coverage mapping version %" PRIu64
				    " is too old: profpipe reads %d to %d; use a newer compiler",
				    r->in.name, version, OLDEST_MAPPING, NEWEST_MAPPING);
	return 0;
}

/* Each translation unit has its own version. Version 3 has its functions here. */
static int read_unit(struct reader *r, struct cursor *c)
{
	uint32_t record_count = cursor_u32(c, "a coverage header");
	uint32_t table_size = cursor_u32(c, "a coverage header");
	uint32_t mappings_size = cursor_u32(c, "a coverage header");
	uint64_t version = (uint64_t)cursor_u32(c, "a coverage header") + 1;

	if (cursor_check(c, &r->in) < 0 || check_version(r, version) < 0)
		return -1;
	if (version >= MAPPING_WITH_COVFUN && (record_count || mappings_size))
		return damage_at(&r->in, c->pos - 16,
				 "a coverage header of version %" PRIu64 " cannot hold functions",
				 version);
	struct cursor records =
		cursor_section(c, (uint64_t)record_count * OLD_RECORD_SIZE, "the coverage records");
	struct cursor stored = cursor_section(c, table_size, "the file table");
	struct cursor mappings = cursor_section(c, mappings_size, "the coverage mappings");

	if (cursor_check(c, &r->in) < 0)
		return -1;
	struct file_table *table = arena_allocate(&r->scratch, sizeof *table);

	if (version >= MAPPING_WITH_COVFUN) {
		uint64_t hash = md5_hash(stored.data + stored.pos, table_size);

		if (keyset_add(&r->table_hashes, hash) < r->tables.count)
			return 0;
		ARRAY_PUSH(r->tables, table);
	}
	if (file_table_read(table, stored, (unsigned)version, &r->scratch, &r->in) < 0)
		return -1;
	while (cursor_left(&records))
		if (add_record(r, read_head(&records), table, &mappings) < 0)
			return -1;
	return 0;
}

static int read_function(struct reader *r, struct cursor *c)
{
	size_t start = c->pos;
	struct record_head head = read_head(c);
	uint32_t table =
		keyset_find(&r->table_hashes, cursor_u64(c, "a function's coverage record"));

	if (cursor_check(c, &r->in) < 0)
		return -1;
	if (table >= r->tables.count)
		return damage_at(&r->in, start,
				 "a function's coverage record names a file table that is absent");
	return add_record(r, head, r->tables.items[table], c);
}

static int read_sections(struct reader *r, section_list *sections,
			 int (*read_item)(struct reader *r, struct cursor *c))
{
	for (size_t i = 0; i < sections->count; i++) {
		struct cursor c;

		if (open_section(r, &sections->items[i], &c) < 0)
			return -1;
		for (size_t start = c.pos; cursor_left(&c); skip_padding(&c, start))
			if (read_item(r, &c) < 0)
				return -1;
	}
	return 0;
}

static int read_names(struct reader *r, struct cursor *c)
{
	struct name_chunks chunks = { .cursor = *c };
	int status;

	while ((status = name_chunks_next(&chunks, &r->in)) > 0)
		for (size_t i = 0; i < chunks.texts.count; i++) {
			uint32_t id = keyset_find(&r->name_hashes, chunks.hashes.items[i]);

			if (id == NO_KEY)
				continue;
			struct name *name = &r->mappings->functions.items[r->first + id].name;

			if (!name_has_text(name))
				name->text = arena_keep(&r->mappings->arena, chunks.texts.items[i]);
		}
	*c = chunks.cursor;
	name_chunks_free(&chunks);
	return status;
}

/* Most instantiations of a template have one mapping. `decoded` has the distinct records so far. */
static int decode_or_share(struct reader *r, struct mapping_decoder *decoder, struct index *decoded,
			   size_t id)
{
	const struct function_record *record = &r->records.items[id];
	struct function_mapping *functions = r->mappings->functions.items + r->first;
	struct bytes stored = bytes_of(record->base + record->offset, record->size);
	uint64_t hash = index_pair(hash_bytes(stored), (uintptr_t)record->table);
	struct index_search search = index_search(decoded, hash);

	for (uint32_t earlier; index_next(&search, &earlier);) {
		const struct function_record *other = &r->records.items[earlier];
		struct function_mapping shared = functions[earlier];

		if (other->table != record->table ||
		    !bytes_equal(stored, bytes_of(other->base + other->offset, other->size)))
			continue;
		shared.name = functions[id].name;
		shared.hash = functions[id].hash;
		functions[id] = shared;
		return 0;
	}
	index_add(decoded, hash, id);
	return mapping_decode(decoder, mapping_of(record), record->table, &functions[id]);
}

static int decode_functions(struct reader *r)
{
	struct mapping_decoder decoder = { .mappings = r->mappings, .in = &r->in };
	struct index decoded = { 0 };
	int status = 0;

	for (size_t i = 0; i < r->records.count && status == 0; i++) {
		const struct function_record *record = &r->records.items[i];
		struct function_mapping *function = &r->mappings->functions.items[r->first + i];

		if (function->name.text.len)
			status = decode_or_share(r, &decoder, &decoded, i);
		else
			status = damage_at(&r->in, record->offset,
					   "the program lacks the name of the function %s, which "
					   "has a coverage mapping",
					   name_excerpt(&function->name).text);
	}
	index_free(&decoded);
	mapping_decoder_free(&decoder);
	return status;
}

static int read_program(struct reader *r)
{
	struct object *object = r->object;
	struct object_section *covmap = &object->sections[SECTION_COVMAP];

	if (!covmap->fault && (!covmap->has_content || !covmap->size))
		return report_fatal(r->in.report,
				    "%s: no coverage mapping; build it with clang "
				    "-fprofile-instr-generate -fcoverage-mapping, or rustc "
				    "-C instrument-coverage",
				    r->in.name);
	if (read_sections(r, &object->covmaps, read_unit) < 0 ||
	    read_sections(r, &object->covfuns, read_function) < 0 ||
	    read_sections(r, &object->name_sections, read_names) < 0)
		return -1;
	return decode_functions(r);
}

static int add_program(struct mappings *mappings, struct object *object, struct report *report)
{
	struct reader r = { .mappings = mappings,
			    .object = object,
			    .in = object->in,
			    .first = mappings->functions.count };

	r.in.report = report;
	int status = read_program(&r);

	if (status < 0)
		mappings->functions.count = r.first;
	arena_free(&r.scratch);
	keyset_free(&r.table_hashes);
	keyset_free(&r.name_hashes);
	free(r.tables.items);
	free(r.records.items);
	return status;
}

/* Each member of an archive counts as a program, as in llvm-cov, and need not have a mapping. */
int mappings_add(struct mappings *mappings, struct object *object, struct report *report)
{
	bool found = false;

	for (size_t i = 0; i < object->members.count; i++) {
		if (!object->members.items[i]->covmaps.count)
			continue;
		if (add_program(mappings, object->members.items[i], report) < 0)
			return -1;
		found = true;
	}
	return found ? 0 : add_program(mappings, object, report);
}

void mappings_free(struct mappings *mappings)
{
	free(mappings->functions.items);
	name_table_free(&mappings->paths);
	arena_free(&mappings->arena);
	*mappings = (struct mappings){ 0 };
}
