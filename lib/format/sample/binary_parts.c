#include "format/sample/binary_parts.h"

#include <inttypes.h>

#include "profile/summary.h"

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

int read_sample_names(struct binary_reader *r, struct cursor *c, size_t count, enum name_form form)
{
	for (; r->name_count < count && !c->missing; r->name_count += !c->missing)
		ARRAY_PUSH(r->table.names, read_name(c, form));
	return cursor_check(c, r->in);
}

int read_sample_symbols(struct binary_reader *r, struct cursor *c)
{
	for (struct record symbol = { .type = RECORD_SYMBOL }; cursor_left(c);) {
		symbol.name = read_name(c, NAMES_AS_TEXT);
		if (cursor_check(c, r->in) < 0 || sink_put(r->sink, &symbol, r->in->report) < 0)
			return -1;
	}
	return 0;
}

static inline int read_index(struct binary_reader *r, struct cursor *c, size_t count,
			     const char *what, size_t *index)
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

static inline int take_name_index(struct binary_reader *r, struct cursor *c, name_id *name)
{
	size_t index;

	if (read_index(r, c, r->name_count, "name", &index) < 0)
		return -1;
	*name = (name_id)index;
	memory_prefetch(name_at(&r->table, *name)); /* for the meter */
	return 0;
}

static inline int take_location(struct binary_reader *r, struct cursor *c, uint64_t *location)
{
	size_t start = c->pos;
	uint64_t line = read_small(c, "a location");
	uint64_t discriminator = read_small(c, "a location");

	*location = location_of((uint32_t)line, (uint32_t)discriminator);
	if ((line | discriminator) > UINT32_MAX)
		return damage_at(r->in, start, "a location does not fit in 32 bits");
	return cursor_check(c, r->in);
}

/* For other files. The loops below need the two inline. */
int read_name_index(struct binary_reader *r, struct cursor *c, name_id *name)
{
	return take_name_index(r, c, name);
}

int read_location(struct binary_reader *r, struct cursor *c, uint64_t *location)
{
	return take_location(r, c, location);
}

static inline int read_targets(struct binary_reader *r, struct cursor *c, enum entry_kind kind,
			       uint64_t location)
{
	for (size_t left = read_count(c, 2, "the targets"); left > 0; left--) {
		name_id name;

		if (take_name_index(r, c, &name) < 0)
			return -1;
		push_leaf(&r->entries, kind, location, name, cursor_uleb(c, "a target's count"));
	}
	return 0;
}

static inline int read_records(struct binary_reader *r, struct cursor *c, enum entry_kind kind)
{
	for (size_t left = read_count(c, 3, "a function's records"); left > 0; left--) {
		uint64_t location;

		if (take_location(r, c, &location) < 0)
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

	if (read_records(r, c, ENTRY_CALL) < 0)
		return -1;
	for (size_t left = read_count(c, 6, "the inlined functions"); left > 0; left--)
		if (take_location(r, c, &location) < 0 || take_name_index(r, c, &name) < 0 ||
		    read_node(r, c, location, name, depth + 1) < 0)
			return -1;
	if (r->traits.flags & SAMPLE_VTABLE && read_records(r, c, ENTRY_VCALL) < 0)
		return -1;
	close_node(&r->entries, node);
	return cursor_check(c, r->in);
}

static uint64_t inlined_key(const struct binary_reader *r, const struct sample_entry *node,
			    uint64_t location, name_id name)
{
	return index_pair(index_pair((uint64_t)(node - r->entries.items), location), name);
}

static struct sample_entry *look_up_inlined(struct binary_reader *r,
					    const struct sample_entry *node, uint64_t location,
					    name_id name)
{
	struct sample_entry *root = r->entries.items + r->root;
	bool is_listed = r->inlined.keys.count != 0;

	for (const struct sample_entry *e = root; !is_listed && e < root + root->size;
	     e = next_entry(e)) {
		if (e->kind != ENTRY_NODE)
			continue;
		EACH_ENTRY (child, children_of(e))
			if (child->kind == ENTRY_NODE &&
			    keyset_add(&r->inlined,
				       inlined_key(r, e, child->location, child->name)) ==
				    r->inlined_at.count)
				ARRAY_PUSH(r->inlined_at, (size_t)(child - root));
	}
	uint32_t id = keyset_find(&r->inlined, inlined_key(r, node, location, name));

	return id == NO_KEY ? NULL : root + r->inlined_at.items[id];
}

/*
 * Metadata mostly lists inlined functions in their order, so the search starts after the last.
 * Where that takes too many steps, an index takes over.
 */
static struct sample_entry *find_inlined(struct binary_reader *r, struct sample_entry *node,
					 struct sample_entry **last, uint64_t location,
					 name_id name)
{
	struct sample_entry *start = *last ? *last : node + NODE_ENTRIES;
	struct sample_entry *entry = start;

	if (node->size == NODE_ENTRIES)
		return NULL;
	do {
		if (r->search_steps++ / 8 > r->entries.count - r->root)
			return look_up_inlined(r, node, location, name);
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

		if (take_location(r, c, &location) < 0 || take_name_index(r, c, &name) < 0)
			return -1;
		struct sample_entry *inlined =
			node ? find_inlined(r, node, &last, location, name) : NULL;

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
	r->metadata_taker = allocate_zeroed(key_count(r), sizeof *r->metadata_taker);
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

/* Of functions with one key, the first gets the metadata. A piece cannot tell which that is. */
static int take_metadata(struct binary_reader *r, size_t key)
{
	size_t untaken = UNTAKEN;

	if (!atomic_compare_exchange_strong(&r->metadata_taker[key], &untaken, TAKEN + r->piece))
		return r->piece ? -1 : 0;
	struct cursor entry = cursor_at(&r->metadata, r->metadata_at[key] - 1, "the metadata");

	r->search_steps = r->inlined_at.count = 0;
	int status = read_metadata(r, &entry, r->entries.items + r->root, 0);

	keyset_free(&r->inlined);
	return status;
}

int read_sample_tree(struct binary_reader *r, struct cursor *c, size_t *key)
{
	uint64_t head = cursor_uleb(c, "a function");

	r->root = r->entries.count;
	if (read_key(r, c, key) < 0 ||
	    read_node(r, c, 0, key_at(r, *key).name, key_at(r, *key).depth) < 0)
		return -1;
	details_to_change(r->entries.items + r->root)->head = head;
	return r->metadata_at && r->metadata_at[*key] ? take_metadata(r, *key) : 0;
}

int read_sample_function(struct binary_reader *r, struct cursor *c, size_t *key)
{
	r->entries.count = 0;
	if (read_sample_tree(r, c, key) < 0)
		return -1;
	struct sample_batch batch = { &r->table, key_at(r, *key), range_of(&r->entries), 0 };

	r->function_count++;
	return sink_put_samples(r->sink, &batch, r->in->report);
}
