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
	default:
		return 0;
	}
}

static void put_frames(struct buffer *key, const struct frame *frames, size_t count)
{
	for (const struct frame *frame = frames; frame < frames + count; frame++) {
		put_le64(key, name_hash(&frame->name));
		put_uleb(key, frame->line);
		put_uleb(key, frame->column);
		put_uleb(key, frame->checksum);
	}
}

/* Returns the length of the part that tells the function. */
static size_t make_key(struct buffer *key, const struct record *record)
{
	size_t frames =
		record_kinds[record->type].family == FAMILY_ACCESSES ? 0 : record->frame_count;

	key->len = 0;
	put_le64(key, name_hash(&record->name));
	put_uleb(key, record->own_frame);
	if (record->own_frame)
		put_frames(key, record->frames, record->own_frame);
	size_t function = key->len;

	put_byte(key, (int)record->type);
	put_uleb(key, record->hash);
	put_uleb(key, record->counter_count);
	put_uleb(key, record->site);
	put_uleb(key, record->rank);
	put_uleb(key, record->type == RECORD_SAMPLE ? 0 : record->location);
	if (record->name_count)
		put_le64(key, name_hash(record->names));
	if (frames)
		put_frames(key, record->frames + record->own_frame, frames - record->own_frame);
	return function;
}

enum part part_of(const struct record *record)
{
	if (record->type == RECORD_FUNC)
		return func_is_cs(&record->traits, record->hash) ? PART_CS_COUNTERS : PART_COUNTERS;
	if (record->type == RECORD_SAMPLE || record->type == RECORD_LINE)
		return PART_SAMPLES;
	return record->type == RECORD_ALLOC ? PART_HEAP : PARTS;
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
	size_t function_len = make_key(&m->key, record);
	struct name key = name_of(buffer_bytes(&m->key));
	name_id id = name_table_add(&m->keys, &key);

	if (id == m->matches.count) {
		uint64_t *zeros = arena_zeroed(&m->arena, 2 * length * sizeof *zeros);

		key.text.len = function_len;
		ARRAY_PUSH(m->matches, (struct match){ record->type,
						       name_table_add(&m->functions, &key),
						       length,
						       { zeros, zeros + length },
						       part,
						       false });
	}
	uint64_t *sums = m->matches.items[id].counts[side->number];

	for (size_t i = 0; i < length; i++)
		sums[i] = saturating_add(sums[i], counts[i]);
	return 0;
}

void matching_add(struct matching *matching, int side, const struct profile *profile,
		  unsigned threads)
{
	struct side adder = { { .put = add_record }, matching, side };

	profile_walk(profile, threads, &adder.sink, NULL);
}

struct match *matching_find(struct matching *matching, const struct record *record)
{
	make_key(&matching->key, record);
	struct name key = name_of(buffer_bytes(&matching->key));
	name_id id = name_table_find(&matching->keys, &key);

	return id == NO_NAME ? NULL : &matching->matches.items[id];
}

void matching_free(struct matching *matching)
{
	name_table_free(&matching->keys);
	name_table_free(&matching->functions);
	free(matching->matches.items);
	arena_free(&matching->arena);
	buffer_free(&matching->key);
}
