#include "ops/prune.h"

enum verdict { UNASKED, KEPT, REMOVED };

struct pruner {
	const struct name_table *names;
	bool (*keeps)(void *context, enum entry_kind kind, const struct name *name);
	void *context;
	uint8_t (*verdicts)[2]; /* by name id: as a function, and as a vtable */
	entry_list out;
};

static bool is_kept(struct pruner *p, const struct sample_entry *entry)
{
	if (entry->kind == ENTRY_LINE)
		return true;
	uint8_t *verdict = &p->verdicts[entry->name][entry->kind == ENTRY_VCALL];

	if (*verdict == UNASKED)
		*verdict = p->keeps(p->context, entry->kind, name_at(p->names, entry->name))
				   ? KEPT
				   : REMOVED;
	return *verdict == KEPT;
}

/* Returns the total of what it removed. */
static uint64_t prune_node(struct pruner *p, const struct sample_entry *node)
{
	size_t position =
		open_node(&p->out, node->location, node->name, node->count, *details_of(node));
	uint64_t removed = 0;

	EACH_ENTRY (entry, children_of(node)) {
		if (entry->kind == ENTRY_NODE)
			removed = saturating_add(removed, is_kept(p, entry) ? prune_node(p, entry)
									    : entry->count);
		else if (is_kept(p, entry))
			ARRAY_PUSH(p->out, *entry);
	}
	close_node(&p->out, position);
	p->out.items[position].count -= min_u64(removed, node->count);
	return removed;
}

void prune_samples(struct profile *profile,
		   bool (*keeps)(void *context, enum entry_kind kind, const struct name *name),
		   void *context)
{
	struct pruner p = { &profile->names, keeps, context,
			    .verdicts = allocate_zeroed(name_table_size(&profile->names),
							sizeof *p.verdicts) };

	for (size_t i = 0; i < profile->samples.functions.count; i++) {
		struct sample_function *function = profile->samples.functions.items[i];

		p.out.count = 0;
		EACH_ENTRY (tree, range_of(&function->entries))
			prune_node(&p, tree);
		function->entries.count = 0;
		ARRAY_APPEND(function->entries, p.out.items, p.out.count);
		function->added = function->entries.count;
	}
	free(p.out.items);
	free(p.verdicts);
}
