#include "ops/subtract.h"

#include "ops/matching.h"

/* B's side of the matching. Its counts go down as they are taken from A. */
enum { AMOUNT = 1 };

/* What is known in A of one match. */
struct progress {
	bool is_in_a;
	uint64_t largest_line; /* of a sample node: the largest line count left in or below it */
	uint64_t *carried;     /* of a heap context: what dropped repeats left over, or null */
};

/* How many repeats of a heap context have the same totals in B, and how many of those are in A. */
struct equal_repeats {
	uint64_t unpaired, paired;
};

struct subtracter {
	struct sink sink;
	struct sink *next;
	struct matching less;
	struct progress *progress; /* by position in less.matches */
	struct name_table repeat_keys;
	ARRAY(struct equal_repeats) repeats; /* by id in `repeat_keys` */
	ARRAY(uint64_t) counts;
};

static struct progress *progress_of(const struct subtracter *s, const struct match *match)
{
	return &s->progress[match - s->less.matches.items];
}

static bool is_total(size_t field)
{
	return mib_fields[field].fold == FOLD_SUM;
}

static struct equal_repeats *equal_repeats_of(struct subtracter *s, const struct match *match,
					      const struct mib *mib)
{
	uint64_t words[1 + MIB_FIELDS] = { (uint64_t)(match - s->less.matches.items) };
	size_t count = 1;

	for (size_t i = 0; i < MIB_FIELDS; i++)
		if (is_total(i))
			words[count++] = mib->values[i];
	struct name key = name_of(bytes_of(words, count * sizeof *words));
	name_id id = name_table_add(&s->repeat_keys, &key);

	ARRAY_EXTEND(s->repeats, (size_t)id + 1);
	return &s->repeats.items[id];
}

static int count_repeats_in_b(struct sink *sink, const struct record *record, struct report *report)
{
	struct subtracter *s = (struct subtracter *)sink;

	(void)report;
	if (record->type == RECORD_ALLOC)
		equal_repeats_of(s, matching_find(&s->less, record), record->mib)->unpaired++;
	return 0;
}

/* Equal repeats cancel before the rest is shared out, so that subtracting undoes a merge. */
static void pair_repeat(struct subtracter *s, const struct record *record)
{
	struct match *match = matching_find(&s->less, record);
	struct equal_repeats *equal = match ? equal_repeats_of(s, match, record->mib) : NULL;

	if (!equal || !equal->unpaired)
		return;
	equal->unpaired--;
	equal->paired++;
	for (size_t i = 0; i < MIB_FIELDS; i++)
		match->counts[AMOUNT][i] -=
			min_u64(record->mib->values[i], match->counts[AMOUNT][i]);
}

static void note_line(struct subtracter *s, const struct record *line)
{
	struct match *match = matching_find(&s->less, line);
	uint64_t left = line->count - (match ? min_u64(line->count, match->counts[AMOUNT][0]) : 0);
	struct record node = { .type = RECORD_SAMPLE,
			       .name = line->name,
			       .frames = line->frames,
			       .frame_count = line->frame_count,
			       .own_frame = line->own_frame };

	for (; left && node.frame_count > node.own_frame; node.frame_count--) {
		match = matching_find(&s->less, &node);
		if (match && left > progress_of(s, match)->largest_line)
			progress_of(s, match)->largest_line = left;
	}
}

static int prepare_a(struct sink *sink, const struct record *record, struct report *report)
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
	struct equal_repeats *equal = equal_repeats_of(s, match, record->mib);
	struct progress *progress = progress_of(s, match);
	struct mib mib = *record->mib;
	struct record rest = *record;

	if (equal->paired) {
		equal->paired--;
		return 0;
	}
	if (!progress->carried)
		progress->carried = arena_zeroed(&s->less.arena, sizeof mib.values);
	for (size_t i = 0; i < MIB_FIELDS; i++)
		if (is_total(i) && mib.fields & MIB_BIT(i))
			mib.values[i] = take(saturating_add(mib.values[i], progress->carried[i]),
					     &match->counts[AMOUNT][i]);
	if (record->mib->values[MIB_ALLOC_COUNT] && !mib.values[MIB_ALLOC_COUNT]) {
		memcpy(progress->carried, mib.values, sizeof mib.values);
		return 0;
	}
	memset(progress->carried, 0, sizeof mib.values);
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
	progress_of(s, match)->is_in_a = true;
	if (record->mib)
		return subtract_context(s, record, match, report);
	ARRAY_RESERVE(s->counts, length);
	uint64_t *left = s->counts.items;

	for (size_t i = 0; i < length; i++)
		left[i] = take(counts[i], &match->counts[AMOUNT][i]);
	/* A value whose count is all gone is dropped; one that was zero in A stays. */
	if (counts[0] && !left[0] && (record->name_count || record->type == RECORD_MEMOP))
		return 0;
	if (record->counter_count)
		rest.counters = left;
	else
		rest.count = left[0];
	if (record->type == RECORD_SAMPLE) {
		/* clang ignores the lines of a node whose total is zero. */
		rest.count = max_u64(rest.count,
				     min_u64(record->count, progress_of(s, match)->largest_line));
		rest.head = left[1];
	}
	return sink_put(s->next, &rest, report);
}

static size_t count_unmatched(const struct subtracter *s)
{
	size_t unmatched = 0;

	for (size_t m = 0; m < s->less.matches.count; m++) {
		const struct match *match = &s->less.matches.items[m];
		uint64_t any = 0;

		for (size_t i = 0; !s->progress[m].is_in_a && i < match->length; i++)
			any |= match->counts[AMOUNT][i];
		unmatched += any && match->part != PARTS && match->type != RECORD_LINE;
	}
	return unmatched;
}

int subtract(const struct profile *a, const struct profile *b, unsigned threads, struct sink *sink,
	     struct report *report)
{
	struct subtracter s = { .sink = { .put = count_repeats_in_b }, .next = sink };

	s.less.ignored_bits = hash_bits_to_ignore(a, b);
	matching_add(&s.less, AMOUNT, b, threads);
	s.progress = allocate_zeroed(s.less.matches.count, sizeof *s.progress);
	if (s.less.parts[AMOUNT] & 1U << PART_HEAP)
		profile_walk(b, threads, &s.sink, report);
	s.sink.put = prepare_a;
	if (s.less.parts[AMOUNT] & (1U << PART_HEAP | 1U << PART_SAMPLES))
		profile_walk(a, threads, &s.sink, report);
	s.sink.put = subtract_record;
	int status = profile_walk(a, threads, &s.sink, report);
	size_t unmatched = count_unmatched(&s);

	if (status == 0 && unmatched)
		report_warning(
			report,
			"nothing to subtract from for %zu function%s or context%s of the second profile",
			unmatched, plural(unmatched), plural(unmatched));
	matching_free(&s.less);
	name_table_free(&s.repeat_keys);
	free(s.repeats.items);
	free(s.counts.items);
	free(s.progress);
	return status;
}
