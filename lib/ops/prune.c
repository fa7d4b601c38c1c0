#include "ops/prune.h"

enum verdict { UNASKED, KEPT, REMOVED };

struct pruner {
	const struct name_table *names;
	bool (*keeps)(void *context, enum cell_kind kind, const struct name *name);
	void *context;
	uint8_t (*verdicts)[2]; /* by name id: as a function, and as a vtable */
	cell_list out;
};

static bool is_kept(struct pruner *p, const struct cell *cell)
{
	if (cell->kind == CELL_LINE)
		return true;
	uint8_t *verdict = &p->verdicts[cell->name][cell->kind == CELL_VCALL];

	if (*verdict == UNASKED)
		*verdict = p->keeps(p->context, cell->kind, name_at(p->names, cell->name))
				   ? KEPT
				   : REMOVED;
	return *verdict == KEPT;
}

/* Returns the total of what it removed. */
static uint64_t prune_node(struct pruner *p, const struct cell *node)
{
	size_t position = open_node(&p->out, node->location, node->name, node->count, node[1]);
	uint64_t removed = 0;

	EACH_CELL (cell, children_of(node)) {
		if (cell->kind == CELL_NODE)
			removed = saturating_add(removed, is_kept(p, cell) ? prune_node(p, cell)
									   : cell->count);
		else if (is_kept(p, cell))
			ARRAY_PUSH(p->out, *cell);
	}
	close_node(&p->out, position);
	p->out.items[position].count -= min_u64(removed, node->count);
	return removed;
}

void prune_samples(struct profile *profile,
		   bool (*keeps)(void *context, enum cell_kind kind, const struct name *name),
		   void *context)
{
	struct pruner p = { &profile->names, keeps, context,
			    .verdicts = allocate_zeroed(name_table_size(&profile->names),
							sizeof *p.verdicts) };

	for (size_t i = 0; i < profile->samples.functions.count; i++) {
		struct sample_function *function = profile->samples.functions.items[i];

		p.out.count = 0;
		EACH_CELL (tree, siblings_in(&function->cells))
			prune_node(&p, tree);
		function->cells.count = 0;
		ARRAY_APPEND(function->cells, p.out.items, p.out.count);
		function->added = function->cells.count;
	}
	free(p.out.items);
	free(p.verdicts);
}
