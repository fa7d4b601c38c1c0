#include "ops/diff.h"

#include "model/sample_batch.h"
#include "ops/matching.h"
#include "ops/similarity.h"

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

static int add_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct differ *d = (struct differ *)sink;
	uint64_t guid = name_hash(&record->name);
	const uint64_t *counts;
	size_t count = sum_terms(record, 1U << d->part, &counts);
	bool is_own_line = record->type == RECORD_LINE && !record_is_inlined(record);

	(void)report;
	if (part_of(record) != d->part || (!count && !is_own_line))
		return 0;
	size_t id = keyset_add(&d->names, guid);

	ARRAY_EXTEND(d->functions, id + 1);
	struct function *function = &d->functions.items[id];
	const struct frame *own =
		record->frame_count ? &record->frames[record->frame_count - 1] : NULL;

	if (!name_has_text(&function->name))
		function->name = record->name;
	function->present[d->side] = true;
	for (size_t i = 0; i < count; i++) {
		function->sums[d->side] += (double)counts[i];
		d->totals[d->side] += (double)counts[i];
	}
	if (!own || record->type == RECORD_SAMPLE)
		digest(d, &function->hashes[d->side], guid,
		       own ? own->checksum : record->hash & ~d->ignored_bits,
		       record->counter_count + 1);
	else if (digest(d, &function->locations[d->side], guid,
			is_own_line ? record->location : location_of(own->line, own->column), 0))
		function->blocks[d->side]++;
	function->blocks[d->side] += record->counter_count;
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

change_list list_functions(const struct profile *const both[2], enum part part, unsigned threads)
{
	struct differ d = { .sink = { .put = add_record, .put_samples = put_uninlined_samples },
			    .part = part,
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

static void add_up_namesakes(change_list *changes, const struct demangler *demangler)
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
	change_list changes = list_functions(both, part, threads);
	size_t kept = 0;

	if (demangler->style == NAMES_SHORT)
		add_up_namesakes(&changes, demangler);
	for (size_t i = 0; i < changes.count; i++)
		if (change_is_listed(&changes.items[i]))
			changes.items[kept++] = changes.items[i];
	changes.count = kept;
	ARRAY_SORT(changes, compare_changes);
	for (size_t i = 0; demangler->style == NAMES_DEMANGLED && i < changes.count; i++)
		changes.items[i].name = demangled(demangler, &changes.items[i].name);
	return changes;
}
