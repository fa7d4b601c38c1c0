#include "ops/matching.h"

size_t matched_counts(const struct record *record, uint64_t spare[2], const uint64_t **counts)
{
	spare[0] = record->count;
	spare[1] = record->head;
	*counts = spare;
	switch (record->type) {
	case RECORD_FUNC:
	case RECORD_UNIFORM:
		*counts = record->counters;
		return record->counter_count;
	case RECORD_ALLOC:
		*counts = record->mib->values;
		return MIB_FIELDS;
	case RECORD_SAMPLE:
		return 2;
	case RECORD_ICALL:
	case RECORD_MEMOP:
	case RECORD_VTABLE:
	case RECORD_LINE:
	case RECORD_CALL:
	case RECORD_VCALL:
	case RECORD_ACCESS:
	case RECORD_LITERAL:
		return 1;
	case RECORD_BITMAP:
	case RECORD_UNIBITS:
	case RECORD_VTNAME:
	case RECORD_TRACE:
	case RECORD_UNTRACED:
	case RECORD_BUILDID:
	case RECORD_CALLSITE:
	case RECORD_COLDDATA:
	case RECORD_COLDLITERAL:
	case RECORD_SYMBOL:
	case RECORD_TYPES:
		break;
	}
	return 0;
}

/* A record's frames with each name as its hash, since a side may have only those. */
static const struct frame *hashed_frames(struct matching *m, const struct record *record)
{
	ARRAY_RESERVE(m->frames, record->frame_count);
	for (size_t i = 0; i < record->frame_count; i++) {
		m->frames.items[i] = record->frames[i];
		m->frames.items[i].name = name_of_hash(name_hash(&record->frames[i].name));
	}
	return m->frames.items;
}

/* Into m->key. No frame is taken apart, so that stacks differ exactly when they do in a merge. */
static void make_key(struct matching *m, const struct record *record)
{
	struct buffer *key = &m->key;

	key->len = 0;
	put_le64(key, name_hash(&record->name));
	switch (record_kinds[record->type].family) {
	case FAMILY_SAMPLES:
		put_sample_stack(key, hashed_frames(m, record), record->frame_count,
				 record->own_frame);
		put_byte(key, '\0');
		break;
	case FAMILY_HEAP:
		put_uleb(key, stacks_add(&m->heap_stacks, hashed_frames(m, record),
					 record->frame_count, &m->frame_names));
		break;
	case FAMILY_COUNTERS:
	case FAMILY_RUNS:
	case FAMILY_ACCESSES:
		break;
	}
	put_uleb(key, record->hash & ~m->ignored_bits);
	put_uleb(key, record->counter_count);
	put_uleb(key, record->site);
	put_uleb(key, record->rank);
	put_uleb(key, record->type == RECORD_SAMPLE ? 0 : record->location);
	if (record->name_count)
		put_le64(key, name_hash(record->names));
	/* Last, where keys of different layouts cannot be mistaken for each other. */
	put_byte(key, (int)record->type);
}

struct side {
	struct sink sink;
	struct matching *matching;
	int number;
};

static int add_record(struct sink *sink, const struct record *record, struct report *report)
{
	const struct side *side = (struct side *)sink;
	struct matching *m = side->matching;
	const uint64_t *counts;
	uint64_t spare[2];
	size_t length = matched_counts(record, spare, &counts);
	enum part part = part_of(record);

	(void)report;
	if (part != PARTS)
		m->parts[side->number] |= 1U << part;
	if (length == 0)
		return 0;
	make_key(m, record);
	struct name key = name_of(buffer_bytes(&m->key));
	name_id id = name_table_add(&m->keys, &key);

	if (id == m->matches.count) {
		uint64_t *zeros = arena_zeroed(&m->arena, 2 * length * sizeof *zeros);

		ARRAY_PUSH(m->matches,
			   (struct match){ record->type, length, { zeros, zeros + length }, part });
	}
	uint64_t *sums = m->matches.items[id].counts[side->number];

	for (size_t i = 0; i < length; i++)
		sums[i] = saturating_add(sums[i], counts[i]);
	return 0;
}

#define CUT_BITS (UINT64_C(0xf) << 60)

static bool may_have_cut_hashes(const struct profile *profile)
{
	const struct kinds *kinds = profile_kinds(profile);

	if (!kinds_have_level(kinds, 0))
		return false;
	for (size_t i = 0; i < kinds->counters.count; i++)
		if (source_versions[kinds->counters.items[i].source_version].highest <
		    V_SHORT_HASHES)
			return false;
	for (name_id id = 0; id < name_table_size(profile_names(profile)); id++)
		for (const struct func *f = funcs_named(profile_counters(profile), id); f;
		     f = f->next)
			if (f->hash & CUT_BITS)
				return false;
	return true;
}

uint64_t hash_bits_to_ignore(const struct profile *a, const struct profile *b)
{
	return may_have_cut_hashes(a) || may_have_cut_hashes(b) ? CUT_BITS : 0;
}

void matching_add(struct matching *matching, int side, const struct profile *profile,
		  unsigned threads)
{
	struct side adder = { { .put = add_record }, matching, side };

	if (matching->skips_samples)
		adder.sink.put_samples = null_sink().put_samples;
	profile_walk(profile, threads, &adder.sink, NULL);
}

struct match *matching_find(struct matching *matching, const struct record *record)
{
	make_key(matching, record);
	struct name key = name_of(buffer_bytes(&matching->key));
	name_id id = name_table_find(&matching->keys, &key);

	return id == NO_NAME ? NULL : &matching->matches.items[id];
}

void matching_free(struct matching *matching)
{
	name_table_free(&matching->keys);
	free(matching->matches.items);
	arena_free(&matching->arena);
	buffer_free(&matching->key);
	free(matching->frames.items);
	stacks_free(&matching->heap_stacks);
	name_table_free(&matching->frame_names);
}
