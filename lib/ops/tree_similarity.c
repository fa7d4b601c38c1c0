#include "ops/tree_similarity.h"

#include "base/threads.h"
#include "ops/shares.h"
#include "profile/samples.h"

/* Ids differ between the sides, so nodes meet by the hashes of their names. */
struct sided_node {
	const struct sample_entry *node;
	uint64_t hash;
	int side;
};

/* Of one function. */
struct comparison {
	const struct name_table *names[2];
	double sums[2];
	double distance;
	ARRAY(struct sided_node) nodes; /* used as a stack */
};

static double sum_of_lines(struct entry_range trees)
{
	double sum = 0;

	for (const struct sample_entry *e = trees.first; e < trees.end; e = next_entry(e))
		sum += e->kind == ENTRY_LINE ? (double)e->count : 0;
	return sum;
}

/* Drop the calls at the front of a node's children. Returns the line that follows, or null. */
static const struct sample_entry *first_line(struct entry_range *children)
{
	while (children->first < children->end && children->first->kind == ENTRY_CALL)
		children->first++;
	return children->first < children->end && children->first->kind == ENTRY_LINE
		       ? children->first
		       : NULL;
}

static void compare_lines(struct comparison *c, struct entry_range sides[2])
{
	for (;;) {
		const struct sample_entry *a = first_line(&sides[0]);
		const struct sample_entry *b = first_line(&sides[1]);

		if (!a && !b)
			return;
		bool takes_a = a && (!b || a->location <= b->location);
		bool takes_b = b && (!a || b->location <= a->location);

		c->distance += share_moved(takes_a ? a->count : 0, takes_b ? b->count : 0, c->sums);
		if (takes_a)
			sides[0].first++;
		if (takes_b)
			sides[1].first++;
	}
}

static int compare_nodes(const void *left, const void *right)
{
	const struct sided_node *a = left;
	const struct sided_node *b = right;

	if (a->node->location != b->node->location)
		return COMPARE(a->node->location, b->node->location);
	if (a->hash != b->hash)
		return COMPARE(a->hash, b->hash);
	return COMPARE(details_of(a->node)->checksum, details_of(b->node)->checksum);
}

static void compare_level(struct comparison *c, struct entry_range sides[2])
{
	size_t first = c->nodes.count;

	compare_lines(c, sides);
	for (int side = 0; side < 2; side++)
		EACH_ENTRY (e, sides[side])
			if (e->kind == ENTRY_NODE)
				ARRAY_PUSH(
					c->nodes,
					(struct sided_node){
						e, name_at(c->names[side], e->name)->hash, side });
	size_t end = c->nodes.count;

	if (end - first > 1)
		qsort(c->nodes.items + first, end - first, sizeof *c->nodes.items, compare_nodes);
	for (size_t i = first; i < end; i++) {
		const struct sided_node *at = &c->nodes.items[i];
		struct entry_range below[2] = { 0 };

		below[at->side] = children_of(at->node);
		if (i + 1 < end && at[1].side != at->side && compare_nodes(at, at + 1) == 0) {
			below[at[1].side] = children_of(at[1].node);
			i++;
		}
		compare_level(c, below);
	}
	c->nodes.count = first;
}

/* The position in the second profile of a name and context of the first, or NO_FUNCTION. */
static size_t counterpart(const struct profile *const both[2], struct sample_key key)
{
	const struct name_table *from = profile_names(both[0]);
	const struct name_table *to = profile_names(both[1]);
	struct caller *callers = allocate(key.depth, sizeof *callers);

	for (size_t i = 0; i < key.depth; i++) {
		callers[i] = key.callers[i];
		callers[i].name = name_table_find(to, name_at(from, callers[i].name));
	}
	key.name = name_table_find(to, name_at(from, key.name));
	key.callers = callers;
	size_t found = samples_find(profile_samples(both[1]), key);

	free(callers);
	return found;
}

struct job {
	const struct profile *const *both;
	double *sums[2]; /* of each function of a side */
	double totals[2];
	double *terms; /* what each function of the first side adds to the similarity */
};

static void compare_function(size_t i, void *context)
{
	const struct job *job = context;
	const struct sample_function *a = profile_samples(job->both[0])->functions.items[i];
	size_t j = job->sums[0][i] > 0 ? counterpart(job->both, a->key) : NO_FUNCTION;

	if (j == NO_FUNCTION || job->sums[1][j] == 0)
		return;
	const struct sample_function *b = profile_samples(job->both[1])->functions.items[j];
	struct comparison c = { { profile_names(job->both[0]), profile_names(job->both[1]) },
				.sums = { job->sums[0][i], job->sums[1][j] } };
	double shares[2] = { c.sums[0] / job->totals[0], c.sums[1] / job->totals[1] };

	compare_level(&c, (struct entry_range[]){ range_of(&a->entries), range_of(&b->entries) });
	job->terms[i] = function_similarity(c.distance, shares) * function_weight(shares);
	free(c.nodes.items);
}

static int compare_doubles(const void *left, const void *right)
{
	return COMPARE(*(const double *)left, *(const double *)right);
}

/* The order of the terms depends on how threads read the inputs, and rounding must not. */
static double add_in_order(const double *terms, size_t count)
{
	ARRAY(double) sorted = { 0 };
	double sum = 0;

	for (size_t i = 0; i < count; i++)
		if (terms[i] > 0)
			ARRAY_PUSH(sorted, terms[i]);
	ARRAY_SORT(sorted, compare_doubles);
	for (size_t i = 0; i < sorted.count; i++)
		sum += sorted.items[i];
	free(sorted.items);
	return sum;
}

static void sum_side(size_t side, void *context)
{
	struct job *job = context;
	const struct sample_store *store = profile_samples(job->both[side]);

	job->sums[side] = allocate(store->functions.count, sizeof(double));
	for (size_t i = 0; i < store->functions.count; i++)
		job->sums[side][i] = sum_of_lines(range_of(&store->functions.items[i]->entries));
	job->totals[side] = add_in_order(job->sums[side], store->functions.count);
}

bool compare_sample_trees(const struct profile *const both[2], unsigned threads, double *similarity)
{
	size_t count = profile_samples(both[0])->functions.count;
	struct job job = { both, .terms = allocate_zeroed(count, sizeof *job.terms) };

	share_out(2, threads_for(count, threads), sum_side, &job);
	share_out(count, threads_for(count, threads), compare_function, &job);
	*similarity = add_in_order(job.terms, count);
	free(job.sums[0]);
	free(job.sums[1]);
	free(job.terms);
	return job.totals[0] + job.totals[1] > 0;
}
