#include "ops/diff.h"

#include "base/keyset.h"
#include "ops/similarity.h"
#include "ops/tally.h"

struct outline {
	struct name name;
	bool present[2];
	double sums[2];
	uint64_t hashes[2], places[2]; /* digests, in which order does not count */
	size_t blocks[2];              /* counters or places */
};

struct outliner {
	struct sink sink;
	enum part part;
	int side;
	double totals[2];
	struct keyset names; /* by hash */
	ARRAY(struct outline) outlines;
	struct keyset seen; /* what has gone into this side's digests */
};

/* Returns false if it was there already. */
static bool digest(struct outliner *o, uint64_t *sum, uint64_t function, uint64_t a, uint64_t b)
{
	uint64_t mixed = hash_pair(hash_pair(hash_pair(a + 1, 0), b), 0);
	size_t known = o->seen.keys.count;

	if (keyset_add(&o->seen, function ^ mixed) != known)
		return false;
	*sum += mixed;
	return true;
}

static int outline_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct outliner *o = (struct outliner *)sink;
	uint64_t function = name_hash(&record->name);
	const uint64_t *counts;
	size_t count = own_counts(record, &counts);
	bool is_own_line = record->type == RECORD_LINE && !record_is_inlined(record);

	(void)report;
	if (part_of(record) != o->part || (!count && !is_own_line))
		return 0;
	size_t id = keyset_add(&o->names, function);

	ARRAY_EXTEND(o->outlines, id + 1);
	struct outline *outline = &o->outlines.items[id];
	const struct frame *own =
		record->frame_count ? &record->frames[record->frame_count - 1] : NULL;

	if (!name_has_text(&outline->name))
		outline->name = record->name;
	outline->present[o->side] = true;
	for (size_t i = 0; i < count; i++) {
		outline->sums[o->side] += (double)counts[i];
		o->totals[o->side] += (double)counts[i];
	}
	if (!own || record->type == RECORD_SAMPLE)
		digest(o, &outline->hashes[o->side], function, own ? own->checksum : record->hash,
		       record->counter_count + 1);
	else if (digest(o, &outline->places[o->side], function,
			is_own_line ? record->location : location_of(own->line, own->column), 0))
		outline->blocks[o->side]++;
	outline->blocks[o->side] += record->counter_count;
	return 0;
}

/* All the counts of a function with a new hash are lost, though its share may stay. */
static double size_of(const struct change *change)
{
	const double *shares = change->shares;

	return change->kind == CHANGE_REHASHED ? shares[shares[1] > shares[0]]
					       : gap_between(shares[0], shares[1]);
}

static int compare_changes(const void *left, const void *right)
{
	const struct change *a = left;
	const struct change *b = right;

	return size_of(a) != size_of(b) ? COMPARE(size_of(b), size_of(a))
					: name_compare(&a->name, &b->name);
}

static struct change change_of(const struct outline *outline, const double totals[2])
{
	int side = outline->present[1];
	struct change change = { .name = outline->name,
				 .structure = outline->hashes[side] + outline->places[side],
				 .is_trivial = outline->blocks[side] < 2 };

	for (int i = 0; i < 2; i++)
		change.shares[i] = totals[i] > 0 ? outline->sums[i] / totals[i] : 0;
	if (outline->present[0] != outline->present[1])
		change.kind = side ? CHANGE_ADDED : CHANGE_REMOVED;
	else if (outline->hashes[0] != outline->hashes[1])
		change.kind = CHANGE_REHASHED;
	else
		change.kind = change.shares[1] > change.shares[0] ? CHANGE_GAINED : CHANGE_LOST;
	return change;
}

change_list list_changes(const struct profile *const both[2], enum part part, unsigned threads)
{
	const double unprintable = 0.000005;
	struct outliner o = { .sink = { .put = outline_record }, .part = part };
	change_list changes = { 0 };

	for (o.side = 0; o.side < 2; o.side++) {
		profile_walk(both[o.side], threads, &o.sink, NULL);
		keyset_free(&o.seen);
	}
	for (size_t i = 0; i < o.outlines.count; i++) {
		struct change change = change_of(&o.outlines.items[i], o.totals);

		if (change.kind < CHANGE_GAINED || size_of(&change) >= unprintable)
			ARRAY_PUSH(changes, change);
	}
	ARRAY_SORT(changes, compare_changes);
	keyset_free(&o.names);
	free(o.outlines.items);
	return changes;
}
