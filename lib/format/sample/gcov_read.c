#include "format/sample/gcov_read.h"

#include <inttypes.h>

#include "base/cursor.h"
#include "format/sample/gcov.h"
#include "model/sample_batch.h"

struct reader {
	struct input *in;
	struct cursor c;
	uint32_t version;
	struct name_table table;
	ARRAY(name_id) names;
	ARRAY(bool) counted; /* by name id: a function's body has been read, and was not empty */
	entry_list entries;
};

static int open_section(struct reader *r, uint32_t tag, const char *field, size_t *count)
{
	size_t start = r->c.pos;
	uint32_t found = cursor_u32(&r->c, field);

	cursor_u32(&r->c, field);
	*count = cursor_count(&r->c, cursor_u32(&r->c, field), 4, field);
	if (cursor_check(&r->c, r->in) < 0)
		return -1;
	return found == tag ? 0 : damage_at(r->in, start, "expected %s", field);
}

static int read_names(struct reader *r)
{
	size_t unit = r->version == GCOV_VERSION_2 ? 1 : 4;
	size_t count;

	if (open_section(r, GCOV_NAMES_TAG, "the names", &count) < 0)
		return -1;
	while (count-- && !r->c.missing) {
		struct bytes text =
			cursor_array(&r->c, cursor_u32(&r->c, "a name"), unit, "a name");
		struct name name =
			name_of(bytes_of(text.data, strnlen((const char *)text.data, text.len)));

		ARRAY_PUSH(r->names, name_table_add(&r->table, &name));
	}
	return cursor_check(&r->c, r->in);
}

static int name_numbered(struct reader *r, uint64_t number, name_id *name)
{
	if (cursor_check(&r->c, r->in) < 0)
		return -1;
	if (number >= r->names.count)
		return damage_at(r->in, r->c.pos,
				 "name %" PRIu64 " is not in the table, which has %zu", number,
				 r->names.count);
	*name = r->names.items[number];
	return 0;
}

static uint64_t read_location(struct reader *r)
{
	uint32_t word = cursor_u32(&r->c, "a location");

	return location_of(word >> 16, word & 0xffff);
}

static int read_position(struct reader *r, uint64_t *total)
{
	uint64_t location = read_location(r);
	uint32_t targets = cursor_u32(&r->c, "a record");
	uint64_t count = cursor_u64(&r->c, "a record");

	push_leaf(&r->entries, ENTRY_LINE, location, NO_NAME, count);
	*total = saturating_add(*total, count);
	for (name_id name; targets > 0; targets--) {
		if (cursor_u32(&r->c, "a target") != GCOV_CALL_TARGET && !r->c.missing)
			return damage_at(r->in, r->c.pos - 4, "a value that is no call target");
		if (name_numbered(r, cursor_u64(&r->c, "a target"), &name) < 0)
			return -1;
		push_leaf(&r->entries, ENTRY_CALL, location, name, cursor_u64(&r->c, "a target"));
	}
	return cursor_check(&r->c, r->in);
}

/* Totals are not stored, but summed from below. */
static int read_instance(struct reader *r, uint64_t location, size_t depth)
{
	uint64_t total = 0;
	name_id name;

	if (depth > DEEPEST_NESTING)
		return damage_at(r->in, r->c.pos, TOO_DEEP);
	if (name_numbered(r, cursor_u32(&r->c, "a function"), &name) < 0)
		return -1;
	uint32_t positions = cursor_u32(&r->c, "a function");
	uint32_t inlined = cursor_u32(&r->c, "a function");
	size_t node = open_node(&r->entries, location, name, 0,
				(struct node_details){ .traits.layout = LAYOUT_CURRENT });

	while (positions--)
		if (read_position(r, &total) < 0)
			return -1;
	while (inlined--) {
		size_t child = r->entries.count;

		if (read_instance(r, read_location(r), depth + 1) < 0)
			return -1;
		total = saturating_add(total, r->entries.items[child].count);
	}
	close_node(&r->entries, node);
	r->entries.items[node].count = total;
	return cursor_check(&r->c, r->in);
}

/* In version 407*, LLVM takes a repeated function for an alias, which adds only its head. */
static int read_function(struct reader *r, struct sink *sink)
{
	uint64_t head = cursor_u64(&r->c, "a function");

	r->entries.count = 0;
	if (read_instance(r, 0, 0) < 0)
		return -1;
	struct sample_entry *tree = r->entries.items;

	details_to_change(tree)->head = head;
	ARRAY_EXTEND(r->counted, (size_t)tree->name + 1);
	if (r->version == GCOV_VERSION_407 && r->counted.items[tree->name]) {
		tree->count = 0;
		tree->size = NODE_ENTRIES;
	}
	r->counted.items[tree->name] |= tree->count != 0;
	struct sample_batch batch = { &r->table, { .name = tree->name }, whole_tree(tree), 0 };

	return sink_put_samples(sink, &batch, r->in->report);
}

/* The last two sections hold no samples and may be absent, but nothing may hide in their place. */
static int check_ending(struct reader *r)
{
	size_t size = input_bytes(r->in).len;
	size_t modules;

	if (r->c.pos == size)
		return 0;
	if (open_section(r, GCOV_MODULES_TAG, "the modules", &modules) < 0)
		return -1;
	/* Modules were for a branch of GCC, and their layout varies. */
	if (modules || r->c.pos == size)
		return 0;
	if (cursor_u32(&r->c, "the working sets") != GCOV_WORKING_SETS_TAG && !r->c.missing)
		return damage_at(r->in, r->c.pos - 4, "expected the working sets");
	cursor_bytes(&r->c, 4 + GCOV_WORKING_SETS_SIZE, "the working sets");
	if (cursor_check(&r->c, r->in) < 0)
		return -1;
	return r->c.pos == size ? 0
				: damage_at(r->in, r->c.pos, "bytes after the end of the profile");
}

static int read_sections(struct reader *r, struct sink *sink)
{
	size_t count;

	if (read_names(r) < 0 || open_section(r, GCOV_FUNCTIONS_TAG, "the functions", &count) < 0)
		return -1;
	while (count--)
		if (read_function(r, sink) < 0)
			return -1;
	return r->version == GCOV_VERSION_407 ? 0 : check_ending(r);
}

int sample_gcov_read(const struct reading *reading)
{
	struct input *in = reading->in;
	struct reader r = { .in = in,
			    .c = cursor_over(input_bytes(in)),
			    .table.borrows_texts = true };

	r.version = gcov_version(cursor_bytes(&r.c, 12, "the header"));
	if (cursor_check(&r.c, in) < 0)
		return -1;
	if (r.version != GCOV_VERSION_1 && r.version != GCOV_VERSION_2 &&
	    r.version != GCOV_VERSION_407)
		return damage_at(in, 4,
				 "a gcov file, but not an AutoFDO profile of version 1, 2 or 407*");
	read_sections(&r, reading->sink);
	name_table_free(&r.table);
	free(r.names.items);
	free(r.counted.items);
	free(r.entries.items);
	return input_status(in);
}
