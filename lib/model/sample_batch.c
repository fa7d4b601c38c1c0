#include "model/sample_batch.h"

int compare_sample_keys(const struct sample_key *a, const struct sample_key *b)
{
	if (a->name != b->name)
		return COMPARE(a->name, b->name);
	for (size_t i = 0; i < a->depth && i < b->depth; i++) {
		const struct caller *x = &a->callers[i];
		const struct caller *y = &b->callers[i];

		if (x->name != y->name)
			return x->hash != y->hash ? COMPARE(x->hash, y->hash)
						  : COMPARE(x->name, y->name);
		if (x->location != y->location)
			return COMPARE(x->location, y->location);
	}
	return COMPARE(a->depth, b->depth);
}

struct walker {
	const struct name_table *names;
	struct sink *sink;
	struct report *report;
	bool skips_copies;
	struct record record;
	frame_list frames;
	ref_list refs;
};

static int put_sample_entry(struct walker *w, const struct sample_entry *entry)
{
	static const enum record_type types[] = { [ENTRY_LINE] = RECORD_LINE,
						  [ENTRY_CALL] = RECORD_CALL,
						  [ENTRY_NODE] = RECORD_SAMPLE,
						  [ENTRY_VCALL] = RECORD_VCALL };
	struct record *record = &w->record;

	record->type = types[entry->kind];
	record->frames = w->frames.items;
	record->frame_count = w->frames.count;
	record->count = entry->count;
	record->name_count = entry->kind == ENTRY_CALL || entry->kind == ENTRY_VCALL;
	record->names = record->name_count ? name_at(w->names, entry->name) : NULL;
	if (entry->kind == ENTRY_NODE) {
		record->head = details_of(entry)->head;
		record->sample = details_of(entry)->traits;
	} else {
		record->location = entry->location;
	}
	return sink_put(w->sink, record, w->report);
}

static bool is_copy(const struct walker *w, const struct sample_entry *node)
{
	return details_of(node)->traits.attributes & ATTRIBUTE_COPY &&
	       w->frames.count > w->record.own_frame + 1;
}

static int walk_node(struct walker *w, const struct sample_entry *node)
{
	ARRAY_PUSH(w->frames, (struct frame){ .name = *name_at(w->names, node->name),
					      .checksum = details_of(node)->checksum });
	int status = details_of(node)->traits.layout ? put_sample_entry(w, node) : 0;
	size_t first = w->skips_copies && is_copy(w, node)
			       ? w->refs.count
			       : list_in_order(children_of(node), w->names, &w->refs);

	for (size_t i = first, end = w->refs.count; i < end && status == 0; i++) {
		const struct sample_entry *entry = w->refs.items[i].entry;

		set_frame_location(&w->frames.items[w->frames.count - 1],
				   entry->kind == ENTRY_NODE ? entry->location : 0);
		status = entry->kind == ENTRY_NODE ? walk_node(w, entry)
						   : put_sample_entry(w, entry);
	}
	w->refs.count = first;
	w->frames.count--;
	return status;
}

static int walk_batch(struct sink *sink, const struct sample_batch *batch, bool skips_copies,
		      struct report *report)
{
	struct sample_key key = batch->key;
	struct walker w = { batch->names, sink, report, skips_copies,
			    .record = { .name = *name_at(batch->names, key.name),
					.own_frame = key.depth } };
	int status = 0;

	for (size_t i = 0; i < key.depth; i++) {
		ARRAY_PUSH(w.frames,
			   (struct frame){ .name = *name_at(w.names, key.callers[i].name) });
		set_frame_location(&w.frames.items[i], key.callers[i].location);
	}
	EACH_ENTRY (tree, batch->trees)
		status = status < 0 ? -1 : walk_node(&w, tree);
	free(w.frames.items);
	free(w.refs.items);
	return status;
}

int sink_put_samples(struct sink *sink, const struct sample_batch *batch, struct report *report)
{
	return sink->put_samples ? sink->put_samples(sink, batch, report)
				 : walk_batch(sink, batch, false, report);
}

int put_samples_once(struct sink *sink, const struct sample_batch *batch, struct report *report)
{
	return walk_batch(sink, batch, true, report);
}

/* A name that matches a hash may be the only one to give its text, so that is kept. */
static bool meets_name(struct tree_builder *b, name_id id, const struct name *name)
{
	if (!names_equal(name_at(&b->names, id), name))
		return false;
	if (!name_has_text(name_at(&b->names, id)))
		name_table_add(&b->names, name);
	return true;
}

bool builder_continues(struct tree_builder *builder, const struct record *record)
{
	const struct sample_key *key = &builder->key;

	if (!builder->entries.count || key->depth != record->own_frame ||
	    !meets_name(builder, key->name, &record->name))
		return false;
	for (size_t i = 0; i < key->depth; i++)
		if (key->callers[i].location != frame_location(&record->frames[i]) ||
		    !meets_name(builder, key->callers[i].name, &record->frames[i].name))
			return false;
	return true;
}

static void start_function(struct tree_builder *b, const struct record *record)
{
	b->callers.count = 0;
	for (size_t i = 0; i < record->own_frame; i++) {
		name_id name = name_table_add(&b->names, &record->frames[i].name);

		ARRAY_PUSH(b->callers,
			   caller_at(&b->names, name, frame_location(&record->frames[i])));
	}
	b->key = (struct sample_key){ name_table_add(&b->names, &record->name),
				      (uint32_t)record->own_frame, b->callers.items };
}

/* Leave the nodes of the record's stack open, and return the last. */
static struct sample_entry *select_node(struct tree_builder *b, const struct record *record)
{
	const struct frame *frames = record->frames + record->own_frame;
	size_t count = record->frame_count - record->own_frame;
	size_t shared = 0;

	for (; shared < count && shared < b->open.count; shared++) {
		const struct sample_entry *node = &b->entries.items[b->open.items[shared]];

		if (details_of(node)->checksum != frames[shared].checksum ||
		    (shared && (node->location != frame_location(&frames[shared - 1]) ||
				!meets_name(b, node->name, &frames[shared].name))))
			break;
	}
	close_nodes_below(&b->entries, &b->open, shared);
	for (size_t i = shared; i < count; i++) {
		name_id name = i ? name_table_add(&b->names, &frames[i].name) : b->key.name;

		ARRAY_PUSH(b->open,
			   open_node(&b->entries, i ? frame_location(&frames[i - 1]) : 0, name, 0,
				     (struct node_details){ .checksum = frames[i].checksum }));
	}
	return &b->entries.items[b->open.items[count - 1]];
}

void builder_add(struct tree_builder *builder, const struct record *record)
{
	if (!builder->entries.count)
		start_function(builder, record);
	struct sample_entry *node = select_node(builder, record);

	if (record->type == RECORD_LINE) {
		push_leaf(&builder->entries, ENTRY_LINE, record->location, NO_NAME, record->count);
	} else if (record->type != RECORD_SAMPLE) {
		push_leaf(&builder->entries, record->type == RECORD_CALL ? ENTRY_CALL : ENTRY_VCALL,
			  record->location, name_table_add(&builder->names, record->names),
			  record->count);
	} else {
		/* A repeat gets a node of its own: only a sum adds counts. */
		if (details_of(node)->traits.layout) {
			close_nodes_below(&builder->entries, &builder->open,
					  builder->open.count - 1);
			node = select_node(builder, record);
		}
		node->count = record->count;
		details_to_change(node)->head = record->head;
		details_to_change(node)->traits = record->sample;
	}
}

struct sample_batch builder_take(struct tree_builder *builder)
{
	close_nodes_below(&builder->entries, &builder->open, 0);
	struct sample_batch batch = { &builder->names, builder->key, range_of(&builder->entries),
				      0 };

	builder->entries.count = 0;
	return batch;
}

void builder_free(struct tree_builder *builder)
{
	name_table_free(&builder->names);
	free(builder->callers.items);
	free(builder->entries.items);
	free(builder->open.items);
}
