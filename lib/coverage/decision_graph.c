#include "coverage/decision_graph.h"

#include "base/sort.h"

enum { MOST_VECTORS = INT32_MAX };

#define NOT_A_DECISION "the conditions of an MC/DC decision do not lead from its first to its end"
#define TOO_MANY_VECTORS "an MC/DC decision has too many test vectors"

/* Returns false if the target has too many paths. */
static bool add_edge(struct decision_graph *g, uint32_t source, bool value)
{
	struct decision_node *target = &g->nodes[g->nodes[source].next[value]];

	g->edges[target->first_edge + target->edge_count++] =
		(struct step){ source, target->width, value };
	target->width += g->nodes[source].width;
	return target->width <= MOST_VECTORS;
}

static bool is_complete(const struct decision_node *node)
{
	return node->first_edge + node->edge_count == node[1].first_edge;
}

/* Leave in `order` the conditions, each after those that lead to it. */
static const char *add_inner_edges(struct decision_graph *g, uint32_t *order)
{
	uint32_t queued = 0;

	if (!is_complete(&g->nodes[1]))
		return NOT_A_DECISION;
	g->nodes[1].width = 1;
	order[queued++] = 1;
	for (uint32_t i = 0; i < queued; i++)
		for (int value = 0; value < 2; value++) {
			uint32_t next = g->nodes[order[i]].next[value];

			if (next && !add_edge(g, order[i], value))
				return TOO_MANY_VECTORS;
			if (next && is_complete(&g->nodes[next]))
				order[queued++] = next;
		}
	return queued == g->count ? NULL : NOT_A_DECISION;
}

/* The widest come first, and otherwise they stay in order. */
static const char *add_final_edges(struct decision_graph *g, const uint32_t *order)
{
	uint64_t *keys = allocate(g->nodes[1].first_edge, sizeof *keys);
	size_t count = 0;
	bool fits = true;

	for (uint32_t edge = 0; edge < 2 * g->count; edge++) {
		const struct decision_node *source = &g->nodes[order[edge / 2]];

		if (!source->next[edge % 2])
			keys[count++] = (uint64_t)~source->width << 32 | edge;
	}
	sort_numbers(keys, count);
	for (size_t i = 0; i < count && fits; i++)
		fits = add_edge(g, order[(uint32_t)keys[i] / 2], keys[i] % 2);
	free(keys);
	return fits ? NULL : TOO_MANY_VECTORS;
}

/*
 * Fold each "a && b" and "a || b" into its a, last first, and see whether one condition remains.
 * Here the end is two nodes: 0 if false, and count + 1 if true.
 */
static bool reduces_to_one(const struct decision_graph *g, const uint32_t *order)
{
	struct {
		uint32_t next[2], sources;
	} *nodes = allocate_zeroed(g->count + 2, sizeof *nodes);
	uint32_t left = g->count;

	for (uint32_t i = g->count; i-- > 0;) {
		const struct decision_node *node = &g->nodes[order[i]];
		uint32_t *next = nodes[order[i]].next;

		next[false] = node->next[false];
		next[true] = node->next[true] ? node->next[true] : g->count + 1;
		nodes[order[i]].sources = node->edge_count;
		for (int value = 0; value < 2;) {
			uint32_t b = next[value];

			if (b == 0 || b > g->count || nodes[b].sources != 1 ||
			    nodes[b].next[!value] != next[!value]) {
				value++;
				continue;
			}
			next[value] = nodes[b].next[value];
			nodes[next[!value]].sources--;
			left--;
			value = 0;
		}
	}
	free(nodes);
	return left == 1;
}

/* The edges of one value make a tree with the end at its root. Give each subtree a span. */
static void place_chains(struct decision_graph *g, const uint32_t *order, bool value)
{
	for (uint32_t i = 0; i < g->count; i++) {
		struct decision_node *node = &g->nodes[order[i]];
		struct decision_node *parent = &g->nodes[node->next[value]];

		node->place[value] = parent->span[value];
		parent->span[value] += ++node->span[value];
	}
	for (uint32_t i = g->count; i-- > 0;) {
		struct decision_node *node = &g->nodes[order[i]];

		node->place[value] += g->nodes[node->next[value]].place[value];
	}
}

const char *decision_graph_build(struct decision_graph *g, struct condition_result *conditions)
{
	uint32_t count = conditions->decision->decision.conditions;

	/* A last, spare node bounds the edges of the one before it. */
	*g = (struct decision_graph){ count, allocate_zeroed(count + 2, sizeof *g->nodes),
				      allocate(count, 2 * sizeof *g->edges), false };
	for (uint32_t id = 1; id <= count; id++)
		for (int value = 0; value < 2; value++) {
			uint32_t next = conditions[id - 1].condition->condition.next[value];

			if (next > count)
				return NOT_A_DECISION;
			g->nodes[id].next[value] = next;
			g->nodes[next + 1].first_edge++;
		}
	for (uint32_t id = 0; id <= count; id++)
		g->nodes[id + 1].first_edge += g->nodes[id].first_edge;
	uint32_t *order = allocate(count, sizeof *order);
	const char *fault = add_inner_edges(g, order);

	if (!fault)
		fault = add_final_edges(g, order);
	if (!fault) {
		for (uint32_t id = 1; id < count; id++)
			g->nodes[id + 1].first_path = g->nodes[id].first_path + g->nodes[id].width;
		for (uint32_t i = 0; i < count; i++)
			conditions[order[i] - 1].number = i + 1;
		g->is_formula = reduces_to_one(g, order);
		place_chains(g, order, false);
		place_chains(g, order, true);
	}
	free(order);
	return fault;
}

void decision_graph_free(struct decision_graph *g)
{
	free(g->nodes);
	free(g->edges);
}

static bool starts_by(const void *edge, const void *path)
{
	return ((const struct step *)edge)->path <= *(const uint32_t *)path;
}

struct step step_back(const struct decision_graph *g, struct step from)
{
	const struct decision_node *node = &g->nodes[from.node];
	const struct step *edges = &g->edges[node->first_edge];
	struct step edge = edges[lower_bound(edges + 1, node->edge_count - 1, sizeof *edges,
					     &from.path, starts_by)];

	return (struct step){ edge.node, from.path - edge.path, edge.value };
}
