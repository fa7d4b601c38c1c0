/*
 * An MC/DC decision as a graph. Its nodes are the conditions, by id, and node 0 is the end. A test
 * vector is a path from node 1 to the end, and its outcome is the value of its last condition.
 */
#ifndef COVERAGE_DECISION_GRAPH_H
#define COVERAGE_DECISION_GRAPH_H

#include "coverage/condition.h"

/* The path up to a condition, by its number among those that lead there, and the value taken. */
struct step {
	uint32_t node, path;
	bool value;
};

struct decision_node {
	uint32_t next[2]; /* by value */
	uint32_t width;   /* the number of paths that lead here; at the end, of test vectors */
	uint32_t first_edge, edge_count; /* those that lead here */
	uint32_t first_path;             /* the sum of the widths of the earlier conditions */
	/* For each value, the span of places that the conditions take whose chain passes here. */
	uint32_t place[2], span[2];
};

struct decision_graph {
	uint32_t count; /* of conditions */
	struct decision_node *nodes;
	struct step *edges; /* `path` is the first number that the edge gives at its target */
	/* It is made of && and || alone. Only then are the chains of use. */
	bool is_formula;
};

/*
 * Number the paths as compilers do, and the conditions as they are evaluated. Returns null, or what
 * is wrong; free the graph either way.
 */
const char *decision_graph_build(struct decision_graph *g, struct condition_result *conditions);
void decision_graph_free(struct decision_graph *g);

/* The step before `from`, which is not at node 1. Start at node 0, with a vector's number. */
struct step step_back(const struct decision_graph *g, struct step from);

/* Does `to` come after `from` if every condition has this value? */
static inline bool is_on_chain(const struct decision_graph *g, uint32_t from, uint32_t to,
			       bool value)
{
	return g->nodes[from].place[value] - g->nodes[to].place[value] < g->nodes[to].span[value];
}

#endif
