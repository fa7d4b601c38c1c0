#include "format/sample/binary_read.h"

#include <inttypes.h>

#include "profile/summary.h"

enum { MAGIC_SIZE = 9, COMPOSITE_VERSION = 105 };

bool sample_binary_has_magic(struct bytes start)
{
	struct cursor c = cursor_over(start);

	return (cursor_uleb(&c, "the magic number") & ~(uint64_t)0xff) == SAMPLE_MAGIC;
}

int read_sample_summary(struct binary_reader *r, struct cursor *c)
{
	static const char field[] = "the summary";
	struct sample_summary *summary = &r->outline->summary;

	summary->total = cursor_uleb(c, field);
	summary->largest = cursor_uleb(c, field);
	summary->largest_head = cursor_uleb(c, field);
	summary->counts = cursor_uleb(c, field);
	summary->functions = cursor_uleb(c, field);
	size_t cutoffs = cursor_count(c, cursor_uleb(c, field), 3, field);

	r->outline->cutoffs.count = 0;
	for (size_t i = 0; i < cutoffs; i++) {
		struct cutoff cutoff = { .share = cursor_uleb(c, field) };

		cutoff.least = cursor_uleb(c, field);
		cutoff.counts = cursor_uleb(c, field);
		ARRAY_PUSH(r->outline->cutoffs, cutoff);
	}
	if (cutoffs == 0 && !c->missing && summary->functions)
		report_flaw(r->in, NO_CUTOFFS);
	return cursor_check(c, r->in);
}

static struct name read_name(struct cursor *c, enum name_form form)
{
	if (form != NAMES_AS_TEXT)
		return name_of_hash(form == NAMES_AS_ULEB ? cursor_uleb(c, "a name")
							  : cursor_u64(c, "a name"));
	size_t len = strnlen((const char *)c->data + c->pos, cursor_left(c));

	return name_of(bytes_of(cursor_bytes(c, (uint64_t)len + 1, "a name").data, len));
}

int read_sample_names(struct binary_reader *r, struct cursor *c, size_t count, enum name_form form,
		      bool are_symbols)
{
	struct profile *profile = r->adder->profile;
	struct name names[NAME_BATCH];
	struct bytes texts[NAME_BATCH];
	uint64_t hashes[NAME_BATCH];
	name_id ids[NAME_BATCH];

	while (!c->missing && (are_symbols ? cursor_left(c) : count)) {
		size_t n = 0;

		for (; n < NAME_BATCH && (are_symbols ? cursor_left(c) : n < count); n++) {
			names[n] = read_name(c, form);
			texts[n] = names[n].text;
			if (c->missing)
				break;
		}
		if (form == NAMES_AS_TEXT)
			md5_hash_many(texts, n, hashes);
		for (size_t i = 0; form == NAMES_AS_TEXT && i < n; i++)
			names[i].hash = hashes[i];
		adder_lock(r->adder);
		name_table_add_batch(&profile->names, names, n, ids);
		for (size_t i = 0; are_symbols && i < n; i++)
			keyset_add(&profile->samples.symbols, ids[i]);
		adder_unlock(r->adder);
		if (!are_symbols)
			ARRAY_APPEND(r->names, ids, n);
		count -= n;
	}
	return cursor_check(c, r->in);
}

static int read_index(struct binary_reader *r, struct cursor *c, size_t count, const char *what,
		      size_t *index)
{
	size_t start = c->pos;
	uint64_t number = cursor_uleb(c, "an index");

	if (cursor_check(c, r->in) < 0)
		return -1;
	if (number >= count)
		return damage_at(r->in, start, "%s %" PRIu64 " is not in the table, which has %zu",
				 what, number, count);
	*index = (size_t)number;
	return 0;
}

static int read_key(struct binary_reader *r, struct cursor *c, size_t *key)
{
	return read_index(r, c, key_count(r), r->has_contexts ? "context" : "name", key);
}

int read_name_index(struct binary_reader *r, struct cursor *c, name_id *name)
{
	size_t index;

	if (read_index(r, c, r->names.count, "name", &index) < 0)
		return -1;
	*name = r->names.items[index];
	return 0;
}

int read_location(struct binary_reader *r, struct cursor *c, uint64_t *location)
{
	size_t start = c->pos;
	uint64_t line = cursor_uleb(c, "a location");
	uint64_t discriminator = cursor_uleb(c, "a location");

	*location = location_of((uint32_t)line, (uint32_t)discriminator);
	if ((line | discriminator) > UINT32_MAX)
		return damage_at(r->in, start, "a location does not fit in 32 bits");
	return cursor_check(c, r->in);
}

static size_t read_count(struct cursor *c, size_t smallest, const char *field)
{
	return cursor_count(c, cursor_uleb(c, field), smallest, field);
}

/* A few are put in the order of the sum, which then need not sort them. */
static int read_targets(struct binary_reader *r, struct cursor *c, enum entry_kind kind,
			uint64_t location)
{
	enum { FEW = 16 };
	size_t count = read_count(c, 2, "the targets");
	size_t first = r->entries.count;

	for (size_t i = 0; i < count; i++) {
		name_id name;

		if (read_name_index(r, c, &name) < 0)
			return -1;
		push_leaf(&r->entries, kind, location, name, cursor_uleb(c, "a target's count"));
		struct sample_entry *entries = r->entries.items + first;

		for (size_t j = i; count <= FEW && j > 0 && entries[j - 1].name > name; j--) {
			struct sample_entry moved = entries[j];

			entries[j] = entries[j - 1];
			entries[j - 1] = moved;
		}
	}
	return 0;
}

static int read_places(struct binary_reader *r, struct cursor *c, enum entry_kind kind)
{
	for (size_t left = read_count(c, 3, "a function's records"); left > 0; left--) {
		uint64_t location;

		if (read_location(r, c, &location) < 0)
			return -1;
		if (kind == ENTRY_CALL)
			push_leaf(&r->entries, ENTRY_LINE, location, NO_NAME,
				  cursor_uleb(c, "a count"));
		if (read_targets(r, c, kind, location) < 0)
			return -1;
	}
	return 0;
}

static int read_node(struct binary_reader *r, struct cursor *c, uint64_t location, name_id name,
		     size_t depth)
{
	if (depth > DEEPEST_NESTING)
		return damage_at(r->in, c->pos, TOO_DEEP);
	size_t node = open_node(&r->entries, location, name, cursor_uleb(c, "a total"),
				(struct node_details){ .traits = r->traits });

	if (read_places(r, c, ENTRY_CALL) < 0)
		return -1;
	for (size_t left = read_count(c, 6, "the inlined functions"); left > 0; left--)
		if (read_location(r, c, &location) < 0 || read_name_index(r, c, &name) < 0 ||
		    read_node(r, c, location, name, depth + 1) < 0)
			return -1;
	if (r->traits.flags & SAMPLE_VTABLE && read_places(r, c, ENTRY_VCALL) < 0)
		return -1;
	close_node(&r->entries, node);
	return cursor_check(c, r->in);
}

/* Metadata mostly lists inlined functions in their order, so the search starts after the last. */
static struct sample_entry *find_inlined(struct sample_entry *node, struct sample_entry **last,
					 uint64_t location, name_id name)
{
	struct sample_entry *start = *last ? *last : node + NODE_ENTRIES;
	struct sample_entry *entry = start;

	if (node->size == NODE_ENTRIES)
		return NULL;
	do {
		entry = entry + entry->size < node + node->size ? entry + entry->size
								: node + NODE_ENTRIES;
		if (entry->kind == ENTRY_NODE && entry->location == location && entry->name == name)
			return *last = entry;
	} while (entry != start);
	return NULL;
}

/* Read an entry after its key, and give what it says to `node`, unless that is null. */
static int read_metadata(struct binary_reader *r, struct cursor *c, struct sample_entry *node,
			 size_t depth)
{
	uint64_t checksum = r->traits.flags & SAMPLE_PROBE ? cursor_uleb(c, "a checksum") : 0;
	uint64_t attributes = r->has_attributes ? cursor_uleb(c, "the attributes") : 0;
	bool nests = !r->has_contexts && r->traits.layout == LAYOUT_CURRENT;
	struct sample_entry *last = NULL;

	if (depth > DEEPEST_NESTING || attributes > UINT32_MAX)
		return damage_at(r->in, c->pos, "%s",
				 depth > DEEPEST_NESTING ? TOO_DEEP
							 : "the attributes do not fit in 32 bits");
	if (node) {
		details_to_change(node)->checksum = checksum;
		details_to_change(node)->traits.attributes = (uint32_t)attributes;
	}
	for (size_t left = nests ? read_count(c, 4, "the metadata") : 0; left > 0; left--) {
		size_t start = c->pos;
		uint64_t location;
		name_id name;

		if (read_location(r, c, &location) < 0 || read_name_index(r, c, &name) < 0)
			return -1;
		struct sample_entry *inlined =
			node ? find_inlined(node, &last, location, name) : NULL;

		if (node && !inlined)
			return damage_at(r->in, start,
					 "metadata for a function that is not inlined there");
		if (read_metadata(r, c, inlined, depth + 1) < 0)
			return -1;
	}
	return cursor_check(c, r->in);
}

int index_metadata(struct binary_reader *r)
{
	struct cursor c = r->metadata;

	r->metadata_at = allocate_zeroed(key_count(r), sizeof *r->metadata_at);
	while (cursor_left(&c)) {
		size_t key;

		if (read_key(r, &c, &key) < 0)
			return -1;
		size_t start = c.pos;

		if (read_metadata(r, &c, NULL, 0) < 0)
			return -1;
		r->metadata_at[key] = start + 1;
	}
	return 0;
}

int read_sample_function(struct binary_reader *r, struct cursor *c, size_t *key_number)
{
	uint64_t head = cursor_uleb(c, "a function");

	if (read_key(r, c, key_number) < 0)
		return -1;
	struct sample_key key =
		r->has_contexts ? r->contexts.items[*key_number]
				: (struct sample_key){ .name = r->names.items[*key_number] };

	r->entries.count = 0;
	if (read_node(r, c, 0, key.name, key.depth) < 0)
		return -1;
	details_to_change(r->entries.items)->head = head;
	if (r->metadata_at && r->metadata_at[*key_number]) {
		struct cursor entry =
			cursor_at(&r->metadata, r->metadata_at[*key_number] - 1, "the metadata");

		r->metadata_at[*key_number] = 0;
		if (read_metadata(r, &entry, r->entries.items, 0) < 0)
			return -1;
	}
	struct input_pos place = adder_lock(r->adder);
	struct sample_function *function = samples_function(&r->adder->profile->samples, key);

	if (r->function_count++ == 0)
		kinds_note_sample(&r->adder->profile->kinds, &r->traits, &place);
	adder_unlock(r->adder);
	function_add(function, range_of(&r->entries), &r->scratch);
	return 0;
}

/* A compact file ends with an index, which only has to be all there. */
static int check_compact_index(struct binary_reader *r, struct cursor *c)
{
	struct cursor index = cursor_at(c, cursor_u64(c, "the index's offset"), "the functions");
	size_t start = index.pos;

	for (size_t left = 2 * read_count(&index, 2, "the index"); left > 0; left--)
		cursor_uleb(&index, "the index");
	if (cursor_check(c, r->in) < 0 || !input_may_continue(r->in, cursor_check(&index, r->in)))
		return -1;
	if (start < c->pos)
		return damage_at(r->in, c->pos - 8, "the index lies before the functions");
	c->end = start;
	return 0;
}

static int read_unsectioned(struct binary_reader *r, struct cursor *c, bool compact)
{
	size_t key;

	r->traits.flags = compact ? SAMPLE_MD5 : 0;
	if (read_sample_summary(r, c) < 0 ||
	    read_sample_names(r, c, read_count(c, 1, "the names"),
			      compact ? NAMES_AS_ULEB : NAMES_AS_TEXT, false) < 0 ||
	    (compact && check_compact_index(r, c) < 0))
		return -1;
	while (cursor_left(c))
		if (read_sample_function(r, c, &key) < 0)
			return -1;
	uint64_t announced = r->outline->summary.functions;

	if (r->function_count < announced)
		return damage_at(r->in, c->pos,
				 "truncated: %zu function%s found, %" PRIu64 " expected",
				 r->function_count, plural(r->function_count), announced);
	return 0;
}

int sample_binary_outline(struct input *in, struct profile_adder *adder,
			  struct sample_outline *outline)
{
	struct binary_reader r = {
		.in = in, .adder = adder, .outline = outline, .traits.layout = LAYOUT_CURRENT
	};
	struct cursor c = cursor_over(input_bytes(in));
	unsigned encoding = cursor_uleb(&c, "the magic number") & 0xff;
	uint64_t version = cursor_uleb(&c, "the version");

	if (cursor_check(&c, in) < 0)
		return -1;
	if (version < SAMPLE_VERSION || version > NEWEST_SAMPLE_VERSION)
		return damage_at(in, MAGIC_SIZE,
				 "unknown sample profile version %" PRIu64
				 "%s; versions %d and %d are known",
				 version,
				 version == COMPOSITE_VERSION ? " (composite profiles)" : "",
				 SAMPLE_VERSION, NEWEST_SAMPLE_VERSION);
	if (encoding == BINARY_EXTENSIBLE)
		read_sections(&r, &c);
	else if (encoding != BINARY_RAW && encoding != BINARY_COMPACT)
		report_at_offset(in, 0, "unknown encoding %u of a sample profile", encoding);
	else if (adder)
		read_unsectioned(&r, &c, encoding == BINARY_COMPACT);
	free(r.names.items);
	free(r.contexts.items);
	free(r.metadata_at);
	free(r.entries.items);
	tree_scratch_free(&r.scratch);
	arena_free(&r.arena);
	return input_status(in);
}

void sample_outline_free(struct sample_outline *outline)
{
	free(outline->sections.items);
	free(outline->cutoffs.items);
}

int sample_binary_read(struct input *in, struct profile_adder *adder)
{
	struct sample_outline outline = { 0 };
	int status = sample_binary_outline(in, adder, &outline);

	sample_outline_free(&outline);
	return status;
}
