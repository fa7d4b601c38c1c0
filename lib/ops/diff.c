#include "ops/diff.h"

#include "model/sample_batch.h"
#include "ops/matching.h"
#include "ops/shares.h"

/* A function as each of the two profiles has it. */
struct function {
	struct name name;
	bool present[2];
	double sums[2];
	uint64_t hashes[2], locations[2]; /* digests, in which order does not count */
	size_t blocks[2];                 /* counters or locations */
};

struct differ {
	struct sink sink;
	enum part part;
	bool wants_structure;
	int side;
	uint64_t ignored_bits; /* of hashes */
	double totals[2];
	struct keyset names; /* by hash */
	ARRAY(struct function) functions;
	struct keyset seen; /* what has gone into this side's digests */
};

/* Add the pair (a, b) to one of a function's digests. Returns false if it was there already. */
static bool digest(struct differ *d, uint64_t *sum, uint64_t guid, uint64_t a, uint64_t b)
{
	uint64_t mixed = hash_pair(hash_pair(hash_pair(a + 1, 0), b), 0);
	size_t known = d->seen.keys.count;

	if (keyset_add(&d->seen, guid ^ mixed) != known)
		return false;
	*sum += mixed;
	return true;
}

/* Mark a function as present on this side, and add to its sum. The result lasts to the next call. */
static struct function *add_counts(struct differ *d, const struct name *name,
				   const uint64_t *counts, size_t count)
{
	size_t id = keyset_add(&d->names, name_hash(name));

	ARRAY_EXTEND(d->functions, id + 1);
	struct function *function = &d->functions.items[id];

	if (!name_has_text(&function->name))
		function->name = (struct name){ name->text, d->names.keys.items[id] };
	function->present[d->side] = true;
	for (size_t i = 0; i < count; i++) {
		function->sums[d->side] += (double)counts[i];
		d->totals[d->side] += (double)counts[i];
	}
	return function;
}

static void add_hash(struct differ *d, struct function *function, uint64_t hash, size_t counters)
{
	digest(d, &function->hashes[d->side], function->name.hash, hash, counters + 1);
	function->blocks[d->side] += counters;
}

static void add_location(struct differ *d, struct function *function, uint64_t location)
{
	if (digest(d, &function->locations[d->side], function->name.hash, location, 0))
		function->blocks[d->side]++;
}

/* Takes func and alloc records. */
static int add_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct differ *d = (struct differ *)sink;
	const uint64_t *counts;
	size_t count = sum_terms(record, 1U << d->part, &counts);
	size_t depth = record->frame_count;

	(void)report;
	if (count == 0)
		return 0;
	struct function *function = add_counts(d, &record->name, counts, count);

	if (depth == 0)
		add_hash(d, function, record->hash & ~d->ignored_bits, record->counter_count);
	else
		add_location(d, function,
			     location_of(record->frames[depth - 1].line,
					 record->frames[depth - 1].column));
	return 0;
}

static void add_lines(struct differ *d, struct function *function, const struct sample_entry *tree)
{
	EACH_ENTRY (entry, children_of(tree))
		if (entry->kind == ENTRY_LINE)
			add_location(d, function, entry->location);
}

static int add_samples(struct sink *sink, const struct sample_batch *batch, struct report *report)
{
	struct differ *d = (struct differ *)sink;
	const struct name *name = name_at(batch->names, batch->key.name);

	(void)report;
	if (d->part != PART_SAMPLES)
		return 0;
	EACH_ENTRY (tree, batch->trees) {
		struct function *function = add_counts(d, name, &tree->count, 1);

		add_hash(d, function, details_of(tree)->checksum, 0);
		if (d->wants_structure)
			add_lines(d, function, tree);
	}
	return 0;
}

/* All the counts of a function with a new hash are lost, though its share may stay. */
double change_size(const struct change *change)
{
	const double *shares = change->shares;

	return change->kind == CHANGE_REHASHED ? shares[shares[1] > shares[0]]
					       : gap_between(shares[0], shares[1]);
}

static int compare_changes(const void *left, const void *right)
{
	const struct change *a = left;
	const struct change *b = right;

	return change_size(a) != change_size(b) ? COMPARE(change_size(b), change_size(a))
						: name_compare(&a->name, &b->name);
}

bool change_is_listed(const struct change *change)
{
	const double unprintable = 0.000005;

	return (change->kind != CHANGE_GAINED && change->kind != CHANGE_LOST) ||
	       change_size(change) >= unprintable;
}

static struct change change_of(const struct function *function, const double totals[2])
{
	int side = function->present[1];
	struct change change = { .name = function->name,
				 .structure = function->hashes[side] + function->locations[side],
				 .blocks = function->blocks[side] };

	for (int i = 0; i < 2; i++)
		change.shares[i] = totals[i] > 0 ? function->sums[i] / totals[i] : 0;
	if (function->present[0] != function->present[1])
		change.kind = side ? CHANGE_ADDED : CHANGE_REMOVED;
	else if (function->hashes[0] != function->hashes[1])
		change.kind = CHANGE_REHASHED;
	else
		change.kind = change.shares[1] > change.shares[0] ? CHANGE_GAINED : CHANGE_LOST;
	return change;
}

change_list list_functions(const struct profile *const both[2], enum part part,
			   bool wants_structure, unsigned threads)
{
	struct differ d = { .sink = { .put = add_record, .put_samples = add_samples },
			    .part = part,
			    .wants_structure = wants_structure,
			    .ignored_bits = hash_bits_to_ignore(both[0], both[1]) };
	change_list changes = { 0 };

	for (d.side = 0; d.side < 2; d.side++) {
		profile_walk(both[d.side], threads, &d.sink, NULL);
		keyset_free(&d.seen);
	}
	for (size_t i = 0; i < d.functions.count; i++)
		ARRAY_PUSH(changes, change_of(&d.functions.items[i], d.totals));
	keyset_free(&d.names);
	free(d.functions.items);
	return changes;
}

static void add_up_short_names(change_list *changes, const struct demangler *demangler)
{
	struct keyset keys = { 0 };
	size_t kept = 0;

	for (size_t i = 0; i < changes->count; i++) {
		struct change change = changes->items[i];

		change.name = demangled(demangler, &change.name);
		size_t id = keyset_add(
			&keys, hash_pair(name_hash(&change.name), change.kind == CHANGE_REHASHED));
		struct change *sum = &changes->items[id];

		if (id == kept) {
			changes->items[kept++] = change;
			continue;
		}
		sum->shares[0] += change.shares[0];
		sum->shares[1] += change.shares[1];
		if (sum->kind != change.kind)
			sum->kind = sum->shares[1] > sum->shares[0] ? CHANGE_GAINED : CHANGE_LOST;
	}
	changes->count = kept;
	keyset_free(&keys);
}

change_list list_changes(const struct profile *const both[2], enum part part,
			 const struct demangler *demangler, unsigned threads)
{
	change_list changes = list_functions(both, part, false, threads);
	size_t kept = 0;

	if (demangler->style == NAMES_SHORT)
		add_up_short_names(&changes, demangler);
	for (size_t i = 0; i < changes.count; i++)
		if (change_is_listed(&changes.items[i]))
			changes.items[kept++] = changes.items[i];
	changes.count = kept;
	ARRAY_SORT(changes, compare_changes);
	for (size_t i = 0; demangler->style == NAMES_DEMANGLED && i < changes.count; i++)
		changes.items[i].name = demangled(demangler, &changes.items[i].name);
	return changes;
}
