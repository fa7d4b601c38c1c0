#include "ops/subtract.h"

#include "ops/matching.h"

/*
 * In `less`, side 1 is what is still to be taken away. Side 0 is free for notes: of a sample node,
 * the largest line count that will be left in or below it; of a heap context, the totals that
 * dropped repeats have left over.
 */
enum { NOTE, AMOUNT };

/* How many repeats of a heap context have the same totals in B, and how many of those are in A. */
struct twins {
	uint64_t unpaired, paired;
};

struct subtracter {
	struct sink sink;
	struct sink *next;
	struct matching less;
	struct name_table repeats;
	ARRAY(struct twins) twins; /* by id in `repeats` */
	ARRAY(uint64_t) counts;
	ARRAY(struct frame) frames;
};

static bool is_total(size_t field)
{
	return mib_fields[field].fold == FOLD_SUM;
}

static struct twins *twins_of(struct subtracter *s, const struct match *match,
			      const struct mib *mib)
{
	uint64_t words[1 + MIB_FIELDS] = { (uint64_t)(match - s->less.matches.items) };
	size_t count = 1;

	for (size_t i = 0; i < MIB_FIELDS; i++)
		if (is_total(i))
			words[count++] = mib->values[i];
	struct name key = name_of(bytes_of(words, count * sizeof *words));
	name_id id = name_table_add(&s->repeats, &key);

	if (id == s->twins.count)
		ARRAY_PUSH(s->twins, (struct twins){ 0 });
	return &s->twins.items[id];
}

static int survey_b(struct sink *sink, const struct record *record, struct report *report)
{
	struct subtracter *s = (struct subtracter *)sink;

	(void)report;
	if (record->type == RECORD_ALLOC)
		twins_of(s, matching_find(&s->less, record), record->mib)->unpaired++;
	return 0;
}

/* Equal repeats cancel before the rest is shared out, so that subtracting undoes a merge. */
static void pair_repeat(struct subtracter *s, const struct record *record)
{
	struct match *match = matching_find(&s->less, record);
	struct twins *twins = match ? twins_of(s, match, record->mib) : NULL;

	if (!twins || !twins->unpaired)
		return;
	twins->unpaired--;
	twins->paired++;
	for (size_t i = 0; i < MIB_FIELDS; i++)
		match->counts[AMOUNT][i] -=
			min_u64(record->mib->values[i], match->counts[AMOUNT][i]);
}

static void note_line(struct subtracter *s, const struct record *line)
{
	struct match *match = matching_find(&s->less, line);
	uint64_t left = line->count - (match ? min_u64(line->count, match->counts[AMOUNT][0]) : 0);

	ARRAY_RESERVE(s->frames, line->frame_count);
	struct record node = { .type = RECORD_SAMPLE,
			       .name = line->name,
			       .frames = s->frames.items,
			       .frame_count = line->frame_count,
			       .own_frame = line->own_frame };

	memcpy(s->frames.items, line->frames, line->frame_count * sizeof *line->frames);
	for (; left && node.frame_count > node.own_frame; node.frame_count--) {
		struct frame *last = &s->frames.items[node.frame_count - 1];

		last->line = last->column = 0;
		match = matching_find(&s->less, &node);
		if (match)
			match->counts[NOTE][0] = max_u64(match->counts[NOTE][0], left);
	}
}

static int survey_a(struct sink *sink, const struct record *record, struct report *report)
{
	(void)report;
	if (record->type == RECORD_ALLOC)
		pair_repeat((struct subtracter *)sink, record);
	else if (record->type == RECORD_LINE)
		note_line((struct subtracter *)sink, record);
	return 0;
}

static uint64_t take(uint64_t count, uint64_t *amount)
{
	uint64_t taken = min_u64(count, *amount);

	*amount -= taken;
	return count - taken;
}

/* Repeats of a heap context each take what the one before has left of the amount. */
static int subtract_context(struct subtracter *s, const struct record *record, struct match *match,
			    struct report *report)
{
	struct twins *twins = twins_of(s, match, record->mib);
	uint64_t *carried = match->counts[NOTE];
	struct mib mib = *record->mib;
	struct record rest = *record;

	if (twins->paired) {
		twins->paired--;
		return 0;
	}
	for (size_t i = 0; i < MIB_FIELDS; i++)
		if (is_total(i) && mib.fields & MIB_BIT(i))
			mib.values[i] = take(saturating_add(mib.values[i], carried[i]),
					     &match->counts[AMOUNT][i]);
	if (record->mib->values[MIB_ALLOC_COUNT] && !mib.values[MIB_ALLOC_COUNT]) {
		memcpy(carried, mib.values, sizeof mib.values);
		return 0;
	}
	memset(carried, 0, sizeof mib.values);
	rest.mib = &mib;
	return sink_put(s->next, &rest, report);
}

static int subtract_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct subtracter *s = (struct subtracter *)sink;
	const uint64_t *counts;
	uint64_t spare[2];
	size_t length = matched_counts(record, spare, &counts);
	struct match *match = length ? matching_find(&s->less, record) : NULL;
	struct record rest = *record;

	if (!match)
		return sink_put(s->next, record, report);
	match->used = true;
	if (record->mib)
		return subtract_context(s, record, match, report);
	ARRAY_RESERVE(s->counts, length);
	uint64_t *left = s->counts.items;

	for (size_t i = 0; i < length; i++)
		left[i] = take(counts[i], &match->counts[AMOUNT][i]);
	/* A target that is all gone is no fact any more; a count of zero is one. */
	if (counts[0] && !left[0] && (record->name_count || record->type == RECORD_MEMOP))
		return 0;
	if (record->counter_count)
		rest.counters = left;
	else
		rest.count = left[0];
	if (record->type == RECORD_SAMPLE) {
		/* clang ignores the lines of a node whose total is zero. */
		rest.count = max_u64(rest.count, min_u64(record->count, match->counts[NOTE][0]));
		rest.head = left[1];
	}
	return sink_put(s->next, &rest, report);
}

static size_t count_unmatched(const struct matching *less)
{
	size_t unmatched = 0;

	for (size_t m = 0; m < less->matches.count; m++) {
		const struct match *match = &less->matches.items[m];
		uint64_t any = 0;

		for (size_t i = 0; !match->used && i < match->length; i++)
			any |= match->counts[AMOUNT][i];
		unmatched += any && (match->type == RECORD_FUNC || match->type == RECORD_SAMPLE ||
				     match->type == RECORD_ALLOC);
	}
	return unmatched;
}

int subtract(const struct profile *a, const struct profile *b, unsigned threads, struct sink *sink,
	     struct report *report)
{
	struct subtracter s = { .sink = { .put = survey_b }, .next = sink };

	matching_add(&s.less, AMOUNT, b, threads);
	if (s.less.parts[AMOUNT] & 1U << PART_HEAP)
		profile_walk(b, threads, &s.sink, report);
	s.sink.put = survey_a;
	if (s.less.parts[AMOUNT] & (1U << PART_HEAP | 1U << PART_SAMPLES))
		profile_walk(a, threads, &s.sink, report);
	s.sink.put = subtract_record;
	int status = profile_walk(a, threads, &s.sink, report);
	size_t unmatched = count_unmatched(&s.less);

	if (status == 0 && unmatched)
		report_warning(
			report,
			"nothing to subtract from for %zu function%s or context%s of the second profile",
			unmatched, plural(unmatched), plural(unmatched));
	matching_free(&s.less);
	name_table_free(&s.repeats);
	free(s.twins.items);
	free(s.counts.items);
	free(s.frames.items);
	return status;
}
