#include "ops/reshape.h"

#include "base/sort.h"
#include "model/scale.h"
#include "profile/adder.h"
#include "profile/sample_view.h"

static struct sample_key innermost(struct sample_key key, uint32_t frames)
{
	if (key.depth >= frames) {
		key.callers += key.depth - (frames - 1);
		key.depth = frames - 1;
	}
	return key;
}

static void trim(const struct sample_view *view, const struct reshaping *how,
		 struct sample_store *kept)
{
	struct sample_summary summary = summarise_samples(view, false);
	uint64_t least = summary.cutoffs[COLD_CUTOFF].least;
	struct sample_store merged = { 0 };

	if (how->cold)
		apply_threshold(*how->cold, summary.cutoffs, CUTOFFS, &least);
	for (size_t i = 0; i < view->tops.count; i++) {
		const struct sample_top *top = &view->tops.items[i];

		if (top->tree->count >= least)
			samples_add_trees(kept, top->key, whole_tree(top->tree));
		else if (how->merge_cold)
			add_as_new(&merged, innermost(top->key, how->cold_depth), top->tree);
	}
	samples_finish(&merged);
	for (size_t i = 0; i < merged.functions.count; i++) {
		const struct sample_function *function = merged.functions.items[i];

		EACH_ENTRY (tree, range_of(&function->entries))
			if (!how->trim_cold || tree->count >= least ||
			    samples_find(kept, function->key) != NO_FUNCTION)
				samples_add_trees(kept, function->key, whole_tree(tree));
	}
	samples_free(&merged);
}

/* Each inlined function becomes a call, and adds to its own top-level node. */
static void outline(const struct sample_entry *node, struct sample_store *flat)
{
	entry_list entries = { 0 };
	size_t root = open_node(&entries, 0, node->name, node->count, *details_of(node));

	EACH_ENTRY (entry, children_of(node)) {
		if (entry->kind != ENTRY_NODE) {
			ARRAY_PUSH(entries, *entry);
			continue;
		}
		uint64_t calls = estimate_entries(entry);
		uint64_t total = entries.items[root].count;

		push_leaf(&entries, ENTRY_LINE, entry->location, NO_NAME, calls);
		push_leaf(&entries, ENTRY_CALL, entry->location, entry->name, calls);
		entries.items[root].count =
			saturating_add(total - min_u64(total, entry->count), calls);
		outline(entry, flat);
	}
	close_node(&entries, root);
	samples_add_trees(flat, (struct sample_key){ .name = node->name }, range_of(&entries));
	free(entries.items);
}

void note_copies(const struct sample_store *store, const char *counter, struct report *report)
{
	size_t count = 0;

	for (size_t i = 0; i < store->functions.count; i++) {
		const struct sample_entry *tree = store->functions.items[i]->entries.items;

		for (const struct sample_entry *entry = next_entry(tree); entry < tree + tree->size;
		     entry = next_entry(entry))
			count += entry->kind == ENTRY_NODE &&
				 details_of(entry)->traits.attributes & ATTRIBUTE_COPY;
	}
	if (count)
		report_note(
			report,
			"%s %zu inlined cop%s twice, since attr=4 marks samples that their own function already has",
			counter, count, count == 1 ? "y" : "ies");
}

static void flatten(const struct sample_view *view, const struct sample_store *store,
		    struct sample_store *flat, struct report *report)
{
	bool has_contexts = view->traits.flags & SAMPLE_CS;

	if (!has_contexts)
		note_copies(store, "as in LLVM, flattening counts", report);
	for (size_t i = 0; i < view->tops.count; i++) {
		const struct sample_top *top = &view->tops.items[i];

		if (has_contexts)
			add_as_new(flat, innermost(top->key, 1), top->tree);
		else
			outline(top->tree, flat);
	}
	samples_finish(flat);
	for (size_t i = 0; !has_contexts && i < flat->functions.count; i++) {
		entry_list *entries = &flat->functions.items[i]->entries;

		for (size_t tree = 0; tree < entries->count; tree += entries->items[tree].size)
			details_to_change(&entries->items[tree])->head =
				estimate_entries(&entries->items[tree]);
	}
}

/* A context that is being filled with those it calls. Entries that have gone get the size 0. */
struct nest {
	struct sample_key key;
	entry_list entries;
	size_t body_end;
};

static bool is_before(const void *entry, const void *location)
{
	return ((const struct sample_entry *)entry)->location < *(const uint64_t *)location;
}

static bool is_in_body(const struct sample_entry *entry)
{
	return entry->kind == ENTRY_LINE || entry->kind == ENTRY_CALL;
}

/* The call is now inlined, so its count is no longer the caller's own. */
static void remove_call(struct nest *caller, uint64_t location, name_id callee)
{
	struct sample_entry *entries = caller->entries.items;
	size_t line =
		NODE_ENTRIES + lower_bound(entries + NODE_ENTRIES, caller->body_end - NODE_ENTRIES,
					   sizeof *entries, &location, is_before);

	if (line == caller->body_end || entries[line].location != location)
		return;
	uint64_t moved = 0;

	for (size_t i = line + 1; i < caller->body_end && entries[i].kind == ENTRY_CALL; i++) {
		if (entries[i].name == callee) {
			moved = min_u64(entries[i].count, entries[line].count);
			entries[i].size = 0;
		}
	}
	entries[line].count -= moved;
	entries[0].count -= min_u64(moved, entries[0].count);
	for (size_t i = line;
	     entries[line].count == 0 && i < caller->body_end && entries[i].location == location;
	     i++)
		entries[i].size = 0;
}

static void close_nest(struct nest *nest)
{
	struct sample_entry *entries = nest->entries.items;
	size_t kept = NODE_ENTRIES;

	for (size_t i = NODE_ENTRIES; i < nest->entries.count; i++)
		if (i >= nest->body_end || entries[i].size)
			memmove(&entries[kept++], &entries[i], sizeof *entries);
	nest->entries.count = kept;
	close_node(&nest->entries, 0);
}

static void move_to_caller(struct nest *nest, struct nest *caller, uint64_t location)
{
	nest->entries.items[0].location = location;
	details_to_change(nest->entries.items)->head = 0;
	ARRAY_APPEND(caller->entries, nest->entries.items, nest->entries.count);
	caller->entries.items[0].count =
		saturating_add(caller->entries.items[0].count, nest->entries.items[0].count);
	remove_call(caller, location, nest->key.name);
}

static void nest_contexts(const struct sample_view *view, const struct sample_store *old,
			  bool keeps_bases, struct sample_store *nested)
{
	struct nest *nests = allocate_zeroed(view->tops.count, sizeof *nests);
	uint64_t *order = allocate(view->tops.count, sizeof *order);

	for (size_t i = 0; i < view->tops.count; i++) {
		const struct sample_top *top = &view->tops.items[i];

		nests[i] = (struct nest){ .key = top->key, .body_end = NODE_ENTRIES };
		push_tree(&nests[i].entries, top->tree);
		while (nests[i].body_end < top->tree->size &&
		       is_in_body(&top->tree[nests[i].body_end]))
			nests[i].body_end++;
		order[i] = (uint64_t)top->key.depth << 32 | i;
	}
	sort_numbers(order, view->tops.count);
	for (size_t i = view->tops.count; i-- > 0;) {
		struct nest *nest = &nests[(uint32_t)order[i]];
		struct sample_key key = nest->key;
		const struct caller *last = key.depth ? &key.callers[key.depth - 1] : NULL;
		size_t caller =
			last ? samples_find(old, (struct sample_key){ last->name, key.depth - 1,
								      key.callers })
			     : NO_FUNCTION;

		close_nest(nest);
		if (caller == NO_FUNCTION || keeps_bases)
			samples_add_trees(nested, innermost(key, 1), range_of(&nest->entries));
		details_to_change(nest->entries.items)->traits.attributes |=
			keeps_bases ? ATTRIBUTE_COPY : 0U;
		if (caller != NO_FUNCTION)
			move_to_caller(nest, &nests[caller], last->location);
		free(nest->entries.items);
	}
	free(order);
	free(nests);
}

struct step {
	const struct reshaping *how;
	bool trims; /* else it changes the layout */
};

/* Nodes that were only implied have no flags yet, so all get the same. */
static void give_functions(struct sample_store *store, const struct name_table *names,
			   unsigned flags, struct sink *sink, struct report *report)
{
	if (samples_finish(store))
		warn_of_overflow(report, NULL);
	for (size_t i = 0; i < store->functions.count; i++) {
		struct sample_function *function = store->functions.items[i];
		entry_list *entries = &function->entries;

		for (size_t tree = 0; tree < entries->count; tree += entries->items[tree].size)
			set_tree_flags(&entries->items[tree], flags, ~flags);
		sink_put_samples(
			sink, &(struct sample_batch){ names, function->key, range_of(entries), 0 },
			report);
	}
}

static int take_step(const struct profile *old, void *context, struct sink *sink,
		     struct report *report)
{
	const struct reshaping *how = ((struct step *)context)->how;
	bool trims = ((struct step *)context)->trims;
	struct sample_view view = view_samples(profile_samples(old), profile_names(old), 1, report);
	struct sample_store changed = { 0 };
	struct relay others = relay(sink);
	bool needs_contexts = trims ? how->merge_cold : how->layout == NEST;

	if (needs_contexts && view.tops.count && !(view.traits.flags & SAMPLE_CS)) {
		sample_view_free(&view);
		return report_fatal(report, "%s needs a profile of calling contexts (cs)",
				    trims ? "merging cold contexts" : "nesting");
	}
	view.counts_contexts = how->counts_contexts;
	if (trims)
		trim(&view, how, &changed);
	else if (how->layout == FLATTEN)
		flatten(&view, profile_samples(old), &changed, report);
	else
		nest_contexts(&view, profile_samples(old), how->keeps_bases, &changed);
	give_functions(&changed, profile_names(old), view.traits.flags & ~(trims ? 0U : SAMPLE_CS),
		       sink, report);
	sample_view_free(&view);
	samples_free(&changed);
	others.sink.put_samples = null_sink().put_samples;
	return profile_walk(old, 1, &others.sink, report);
}

int reshape(struct profile *profile, const struct reshaping *how, struct report *report)
{
	if ((how->trim_cold || how->merge_cold) &&
	    profile_rebuild(profile, take_step, &(struct step){ how, true }, report) < 0)
		return -1;
	return how->layout == KEEP_LAYOUT
		       ? 0
		       : profile_rebuild(profile, take_step, &(struct step){ how, false }, report);
}
