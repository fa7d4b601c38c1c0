#include "ops/prune.h"

enum verdict { UNASKED, KEPT, REMOVED };

static bool is_kept(struct pruner *p, const struct name_table *names,
		    const struct sample_entry *entry)
{
	if (entry->kind == ENTRY_LINE)
		return true;
	uint8_t *verdict =
		&p->verdicts.items[2 * (size_t)entry->name + (entry->kind == ENTRY_VCALL)];

	if (*verdict == UNASKED)
		*verdict = p->keeps(p->context, entry->kind, name_at(names, entry->name)) ? KEPT
											  : REMOVED;
	return *verdict == KEPT;
}

/* Returns the total of what it removed. */
static uint64_t prune_node(struct pruner *p, const struct name_table *names,
			   const struct sample_entry *node)
{
	size_t position =
		open_node(&p->out, node->location, node->name, node->count, *details_of(node));
	uint64_t removed = 0;

	EACH_ENTRY (entry, children_of(node)) {
		if (entry->kind == ENTRY_NODE)
			removed = saturating_add(removed, is_kept(p, names, entry)
								  ? prune_node(p, names, entry)
								  : entry->count);
		else if (is_kept(p, names, entry))
			ARRAY_PUSH(p->out, *entry);
	}
	close_node(&p->out, position);
	p->out.items[position].count -= min_u64(removed, node->count);
	return removed;
}

int prune_samples(struct pruner *p, const struct sample_batch *batch, struct sink *sink,
		  struct report *report)
{
	struct sample_batch pruned = *batch;

	ARRAY_EXTEND(p->verdicts, 2 * name_table_size(batch->names));
	p->out.count = 0;
	EACH_ENTRY (tree, batch->trees)
		prune_node(p, batch->names, tree);
	pruned.trees = range_of(&p->out);
	return sink_put_samples(sink, &pruned, report);
}

void pruner_free(struct pruner *p)
{
	free(p->out.items);
	free(p->verdicts.items);
}
