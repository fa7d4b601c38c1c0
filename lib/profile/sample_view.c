#include "profile/sample_view.h"

#include <pthread.h>

#include "base/threads.h"

struct resolver {
	entry_list out;
	ref_list refs;
	bool had_conflict;
};

static bool is_same_function(const struct sample_entry *a, const struct sample_entry *b)
{
	return a->kind == ENTRY_NODE && b->kind == ENTRY_NODE && a->location == b->location &&
	       a->name == b->name;
}

/* What one pass over a function finds. */
struct scan {
	struct sample_traits traits;
	uint32_t last_offset;
	bool needs_resolving;
};

/* This may also take neighbours on different levels for one function, which only costs time. */
static struct scan scan_trees(struct entry_range trees)
{
	struct scan found = { 0 };
	bool follows_body = false; /* a line or a call */
	uint64_t location = 0;

	for (const struct sample_entry *entry = trees.first; entry < trees.end;
	     entry = next_entry(entry)) {
		found.last_offset = (uint32_t)max_u64(found.last_offset, entry->location >> 32);
		found.needs_resolving |= (entry->kind == ENTRY_CALL) &
					 (!follows_body | (entry->location != location));
		follows_body = entry->kind <= ENTRY_CALL;
		location = entry->location;
		if (entry->kind == ENTRY_NODE) {
			merge_sample_traits(&found.traits, &details_of(entry)->traits);
			found.traits.flags |= details_of(entry)->checksum ? SAMPLE_PROBE : 0;
			found.needs_resolving |= !details_of(entry)->traits.layout ||
						 (entry + entry->size < trees.end &&
						  is_same_function(entry, entry + entry->size));
		} else if (entry->kind == ENTRY_VCALL) {
			found.traits.flags |= SAMPLE_VTABLE;
		}
	}
	return found;
}

struct scan_job {
	const struct sample_store *store;
	struct scan *scans;
};

static void scan_share(size_t share, void *context)
{
	const struct scan_job *job = context;
	struct sample_function *const *functions = job->store->functions.items;

	EACH_IN_SHARE (i, share, job->store->functions.count) {
		if (i + 2 < job->store->functions.count) {
			memory_prefetch(functions[i + 2]);
			prefetch_tree(functions[i + 1]->entries.items,
				      functions[i + 1]->entries.count);
		}
		job->scans[i] = scan_trees(range_of(&functions[i]->entries));
	}
}

static uint64_t sum_of_calls(const struct sample_entry *call, const struct sample_entry *end)
{
	uint64_t sum = 0;

	for (const struct sample_entry *c = call;
	     c < end && c->kind == ENTRY_CALL && c->location == call->location; c++)
		sum = saturating_add(sum, c->count);
	return sum;
}

static bool lacks_line(const struct sample_entry *entry, const struct sample_entry *previous)
{
	return entry->kind == ENTRY_CALL && (!previous || previous->location != entry->location);
}

static uint64_t total_of(const struct sample_entry *node)
{
	const struct sample_entry *previous = NULL;
	uint64_t sum = 0;

	if (details_of(node)->traits.layout)
		return node->count;
	EACH_ENTRY (entry, children_of(node)) {
		if (entry->kind == ENTRY_NODE || entry->kind == ENTRY_LINE)
			sum = saturating_add(sum, entry->kind == ENTRY_NODE ? total_of(entry)
									    : entry->count);
		else if (lacks_line(entry, previous))
			sum = saturating_add(sum, sum_of_calls(entry, node + node->size));
		previous = entry;
	}
	return sum;
}

static void resolve_entries(struct resolver *r, struct entry_range entries);

static void resolve_node(struct resolver *r, const struct sample_entry *node)
{
	size_t position =
		open_node(&r->out, node->location, node->name, node->count, *details_of(node));

	resolve_entries(r, children_of(node));
	close_node(&r->out, position);
	r->out.items[position].count = total_of(&r->out.items[position]);
	if (!details_of(node)->traits.layout)
		details_to_change(&r->out.items[position])->traits.layout = LAYOUT_CURRENT;
}

/* A node without a checksum, which sorts first, is added to the one that is chosen. */
static void choose_checksum(struct resolver *r, struct entry_range nodes)
{
	const struct sample_entry *unmarked =
		details_of(nodes.first)->checksum ? NULL : nodes.first;
	const struct sample_entry *best = unmarked ? unmarked + unmarked->size : nodes.first;

	if (best == nodes.end) {
		resolve_node(r, nodes.first);
		return;
	}
	for (const struct sample_entry *node = best + best->size; node < nodes.end;
	     node += node->size) {
		r->had_conflict = true;
		if (total_of(node) != total_of(best) ? total_of(node) > total_of(best)
						     : node->size >= best->size)
			best = node;
	}
	if (!unmarked) {
		resolve_node(r, best);
		return;
	}

	entry_list marked = { 0 };
	entry_list sum = { 0 };

	push_tree(&marked, unmarked);
	details_to_change(marked.items)->checksum = details_of(best)->checksum;
	add_trees(&sum, range_of(&marked), whole_tree(best), &r->refs);
	resolve_node(r, sum.items);
	free(marked.items);
	free(sum.items);
}

static void resolve_entries(struct resolver *r, struct entry_range entries)
{
	for (const struct sample_entry *entry = entries.first, *previous = NULL, *end;
	     entry < entries.end; previous = entry, entry = end) {
		for (end = entry + entry->size; end < entries.end && is_same_function(entry, end);)
			end += end->size;
		if (lacks_line(entry, previous))
			push_leaf(&r->out, ENTRY_LINE, entry->location, NO_NAME,
				  sum_of_calls(entry, entries.end));
		if (entry->kind == ENTRY_NODE)
			choose_checksum(r, (struct entry_range){ entry, end });
		else
			ARRAY_PUSH(r->out, *entry);
	}
}

struct sample_view view_samples(const struct sample_store *store, const struct name_table *names,
				unsigned threads, struct report *report)
{
	struct resolver r = { 0 };
	struct sample_view view = { .threads = threads_for(store->functions.count, threads) };
	struct scan *scans = allocate(store->functions.count, sizeof *scans);
	ARRAY(struct name) disputed = { 0 };

	share_out(shares_of(store->functions.count), view.threads, scan_share,
		  &(struct scan_job){ store, scans });
	for (size_t i = 0; i < store->functions.count; i++) {
		const struct sample_function *function = store->functions.items[i];
		struct sample_top top = { function->key, function->entries.items,
					  function->entries.count };

		view.traits.flags |= function->key.depth ? SAMPLE_CS : 0;
		merge_sample_traits(&view.traits, &scans[i].traits);
		view.last_offset = (uint32_t)max_u64(view.last_offset, scans[i].last_offset);
		if (scans[i].needs_resolving) {
			r.out.count = 0;
			r.had_conflict = false;

			resolve_entries(&r, range_of(&function->entries));
			top.tree = arena_copy(&view.arena, r.out.items,
					      r.out.count * sizeof *r.out.items);
			top.size = r.out.count;
			if (r.had_conflict)
				ARRAY_PUSH(disputed, *name_at(names, top.key.name));
		}
		ARRAY_PUSH(view.tops, top);
	}
	ARRAY_SORT(disputed, compare_names);
	for (size_t i = 0; i < disputed.count; i++)
		if (!i || !names_equal(&disputed.items[i - 1], &disputed.items[i]))
			report_warning(
				report,
				"%s, or a function inlined into it, comes with different checksums; keeping the one with the largest total",
				name_excerpt(&disputed.items[i]).text);
	if (!view.traits.layout)
		view.traits.layout = LAYOUT_CURRENT;
	free(scans);
	free(disputed.items);
	free(r.out.items);
	free(r.refs.items);
	return view;
}

void sample_view_free(struct sample_view *view)
{
	free(view->tops.items);
	arena_free(&view->arena);
}

void add_as_new(struct sample_store *store, struct sample_key key, const struct sample_entry *tree)
{
	entry_list copy = { 0 };

	push_tree(&copy, tree);
	copy.items[0].location = 0;
	details_to_change(copy.items)->traits.attributes = 0;
	samples_add_trees(store, key, range_of(&copy));
	free(copy.items);
}

static void count_tree(struct summary *counts, const struct sample_entry *tree, bool counts_copies)
{
	for (const struct sample_entry *entry = tree + NODE_ENTRIES; entry < tree + tree->size;) {
		if (entry->kind == ENTRY_LINE)
			summary_add(counts, entry->count);
		if (entry->kind == ENTRY_NODE && !counts_copies &&
		    details_of(entry)->traits.attributes & ATTRIBUTE_COPY)
			entry += entry->size;
		else
			entry = next_entry(entry);
	}
}

struct count_job {
	ARRAY(const struct sample_entry *) trees;
	bool counts_copies;
	struct summary counts;
	pthread_mutex_t lock; /* of those */
};

static void count_share(size_t share, void *context)
{
	struct count_job *job = context;
	struct summary counts = { 0 };

	EACH_IN_SHARE (i, share, job->trees.count)
		count_tree(&counts, job->trees.items[i], job->counts_copies);
	pthread_mutex_lock(&job->lock);
	summary_add_all(&job->counts, &counts);
	pthread_mutex_unlock(&job->lock);
	summary_free(&counts);
}

struct sample_summary summarise_samples(const struct sample_view *view, bool counts_copies)
{
	struct count_job job = { .counts_copies = counts_copies };
	struct sample_store flat = { 0 };

	for (size_t i = 0; i < view->tops.count; i++) {
		const struct sample_top *top = &view->tops.items[i];

		if (view->traits.flags & SAMPLE_CS && !view->counts_contexts)
			add_as_new(&flat, (struct sample_key){ .name = top->key.name }, top->tree);
		else
			ARRAY_PUSH(job.trees, top->tree);
	}
	samples_finish(&flat);
	for (size_t i = 0; i < flat.functions.count; i++)
		EACH_ENTRY (tree, range_of(&flat.functions.items[i]->entries))
			ARRAY_PUSH(job.trees, tree);
	pthread_mutex_init(&job.lock, NULL);
	share_out(shares_of(job.trees.count), view->threads, count_share, &job);
	pthread_mutex_destroy(&job.lock);
	struct sample_summary result = { .functions = job.trees.count };

	for (size_t i = 0; i < job.trees.count; i++)
		result.largest_head =
			max_u64(result.largest_head, details_of(job.trees.items[i])->head);
	free((void *)job.trees.items);
	samples_free(&flat);
	result.total = job.counts.total;
	result.largest = job.counts.largest;
	result.counts = job.counts.counts;
	summary_cutoffs(&job.counts, result.cutoffs);
	summary_free(&job.counts);
	return result;
}
