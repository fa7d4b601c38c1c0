#include "ops/scores.h"

#include "ops/tally.h"

const char *const measure_words[MEASURES] = { "sum",  "max",   "entry", "total", "self",
					      "head", "lines", "bytes", "allocs" };

enum family measure_family(enum measure measure)
{
	return measure >= BY_BYTES   ? FAMILY_HEAP
	       : measure >= BY_TOTAL ? FAMILY_SAMPLES
				     : FAMILY_COUNTERS;
}

static bool profile_has_measure(const struct profile *profile, enum measure measure)
{
	if (measure_family(measure) == FAMILY_COUNTERS)
		return profile_kinds(profile)->counters.count;
	return measure_family(measure) == FAMILY_HEAP ? profile_heap(profile)->sites.count
						      : profile_samples(profile)->functions.count;
}

/* IR-level instrumentation puts its counters where they cost least, unless told otherwise. */
static bool counts_entries_first(const struct profile *profile)
{
	for (size_t i = 0; i < profile_kinds(profile)->counters.count; i++)
		if ((profile_kinds(profile)->counters.items[i].flags &
		     (FLAG_IR | FLAG_ENTRY | FLAG_ENTRY_ONLY)) == FLAG_IR)
			return false;
	return true;
}

enum way { WAY_NONE, WAY_CALL, WAY_INLINED, WAY_CONTEXT, WAYS };

struct scorer {
	struct sink sink;
	enum measure measure;
	const struct name *callee;
	bool folds;
	bool skips_cs;
	bool in_cs_func; /* the latest func record, to which values belong, is context-sensitive */
	struct scores scores;
	ARRAY(uint32_t) rows; /* by label and way: a position plus 1 */
	ARRAY(uint64_t) less; /* by row: what belongs to the functions inlined there */
	struct buffer stack;
};

static size_t row_of(struct scorer *s, const struct name *label, enum way way)
{
	static const char *const ways[WAYS] = { NULL, "call", "inlined", "context" };
	name_id id = name_table_add(&s->scores.labels, label);
	size_t slot = (size_t)id * WAYS + way;

	ARRAY_EXTEND(s->rows, slot + 1);
	if (!s->rows.items[slot]) {
		ARRAY_PUSH(s->scores.rows, (struct score){ .name = *name_at(&s->scores.labels, id),
							   .way = ways[way] });
		ARRAY_PUSH(s->less, 0);
		s->rows.items[slot] = (uint32_t)s->scores.rows.count;
	}
	return s->rows.items[slot] - 1;
}

/* Flame graph tools split at semicolons and lines, and know no escapes. */
static void put_folded_name(struct buffer *out, const struct name *name)
{
	if (!name->text.len)
		put_name(out, name);
	for (size_t i = 0; i < name->text.len; i++)
		put_byte(out, name->text.data[i] == ';'  ? ':'
			      : name->text.data[i] < ' ' ? '?'
							 : name->text.data[i]);
}

/* The row for the first `depth` frames of a record, or for the last of them. */
static size_t row_at(struct scorer *s, const struct record *record, size_t depth)
{
	if (!s->folds)
		return row_of(
			s, depth && !record->mib ? &record->frames[depth - 1].name : &record->name,
			WAY_NONE);
	s->stack.len = 0;
	for (size_t i = 0; i < depth; i++) {
		put_string(&s->stack, i ? ";" : "");
		put_folded_name(&s->stack, &record->frames[i].name);
	}
	if (depth == 0)
		put_folded_name(&s->stack, &record->name);
	struct name label = name_of(buffer_bytes(&s->stack));

	return row_of(s, &label, WAY_NONE);
}

static void add(struct scorer *s, size_t row, uint64_t amount, const struct mib *mib)
{
	struct score *score = &s->scores.rows.items[row];

	score->amount = s->measure == BY_MAX && !s->callee ? max_u64(score->amount, amount)
							   : saturating_add(score->amount, amount);
	if (!mib)
		return;
	score->bytes = saturating_add(score->bytes, mib->values[MIB_TOTAL_SIZE]);
	score->allocations = saturating_add(score->allocations, mib->values[MIB_ALLOC_COUNT]);
	score->classes |= 1U << mib_class(mib);
}

static uint64_t heap_amount(const struct scorer *s, const struct mib *mib)
{
	return mib->values[s->measure == BY_BYTES ? MIB_TOTAL_SIZE : MIB_ALLOC_COUNT];
}

static void score_sample(struct scorer *s, const struct record *record)
{
	size_t depth = record->frame_count;
	bool is_inlined = record_is_inlined(record);
	bool is_self = s->measure == BY_SELF || (s->folds && s->measure == BY_TOTAL);

	if (record->type != (s->measure == BY_LINES ? RECORD_LINE : RECORD_SAMPLE) ||
	    (is_inlined && !is_self && s->measure != BY_LINES))
		return;
	add(s, row_at(s, record, depth), s->measure == BY_HEAD ? record->head : record->count,
	    NULL);
	if (is_self && is_inlined) {
		size_t outer = row_at(s, record, depth - 1);

		s->less.items[outer] = saturating_add(s->less.items[outer], record->count);
	}
}

static void score_caller(struct scorer *s, const struct record *record)
{
	const struct frame *frames = record->frames;
	size_t depth = record->frame_count;
	bool is_target = (record->type == RECORD_ICALL || record->type == RECORD_CALL) &&
			 names_equal(record->names, s->callee);

	if (is_target && (record->type == RECORD_ICALL || s->measure == BY_HEAD))
		add(s, row_of(s, depth ? &frames[depth - 1].name : &record->name, WAY_CALL),
		    record->count, NULL);
	if (record->type == RECORD_SAMPLE && s->measure != BY_HEAD && depth > 1 &&
	    names_equal(&frames[depth - 1].name, s->callee))
		add(s,
		    row_of(s, &frames[depth - 2].name,
			   record_is_inlined(record) ? WAY_INLINED : WAY_CONTEXT),
		    record->count, NULL);
	/* In a recursion, the outermost call is the one that reaches it. */
	for (size_t i = 0; record->mib && i < depth; i++) {
		if (!names_equal(&frames[i].name, s->callee))
			continue;
		s->scores.has_callee = true;
		if (i)
			add(s,
			    row_of(s, &frames[i - 1].name,
				   frames[i].inlined ? WAY_INLINED : WAY_CALL),
			    heap_amount(s, record->mib), record->mib);
		break;
	}
}

static bool is_left_out(struct scorer *s, const struct record *record)
{
	if (record->type == RECORD_FUNC)
		s->in_cs_func = func_is_cs(&record->traits, record->hash);
	return s->skips_cs && s->in_cs_func && hash_is_cs(record->hash);
}

static int score_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct scorer *s = (struct scorer *)sink;
	enum family family = record_kinds[record->type].family;

	(void)report;
	if (family != measure_family(s->measure) ||
	    (family == FAMILY_COUNTERS && is_left_out(s, record)))
		return 0;
	if (s->callee) {
		score_caller(s, record);
	} else if (family == FAMILY_SAMPLES) {
		score_sample(s, record);
	} else if (record->mib) {
		add(s, row_at(s, record, record->frame_count), heap_amount(s, record->mib),
		    record->mib);
	} else if (record->type == RECORD_FUNC) {
		size_t row = row_at(s, record, 0);

		for (size_t i = 0; i < (s->measure == BY_ENTRY ? 1 : record->counter_count); i++)
			add(s, row, record->counters[i], NULL);
	}
	return 0;
}

static int compare_labels(const void *left, const void *right)
{
	const struct score *a = left;
	const struct score *b = right;
	int order = name_compare(&a->name, &b->name);

	return order || !a->way || !b->way ? order : strcmp(a->way, b->way);
}

static int compare_amounts(const void *left, const void *right)
{
	const struct score *a = left;
	const struct score *b = right;

	return a->amount != b->amount ? COMPARE(b->amount, a->amount) : compare_labels(a, b);
}

static struct scores score(struct scorer s, const struct profile *profile, unsigned threads)
{
	s.sink.put = score_record;
	s.scores.has_callee =
		s.callee && name_table_find(profile_names(profile), s.callee) != NO_NAME;
	s.skips_cs = has_plain_counters(profile);
	profile_walk(profile, threads, &s.sink, NULL);
	for (size_t i = 0; i < s.scores.rows.count; i++) {
		struct score *row = &s.scores.rows.items[i];

		row->amount -= min_u64(row->amount, s.less.items[i]);
		s.scores.total = saturating_add(s.scores.total, row->amount);
		s.scores.bytes = saturating_add(s.scores.bytes, row->bytes);
		s.scores.allocations = saturating_add(s.scores.allocations, row->allocations);
	}
	ARRAY_SORT(s.scores.rows, s.folds ? compare_labels : compare_amounts);
	free(s.rows.items);
	free(s.less.items);
	buffer_free(&s.stack);
	return s.scores;
}

struct scores score_functions(const struct profile *profile, enum measure measure,
			      const struct name *callee, unsigned threads)
{
	return score((struct scorer){ .measure = measure, .callee = callee }, profile, threads);
}

struct scores score_stacks(const struct profile *profile, enum measure measure, unsigned threads)
{
	return score((struct scorer){ .measure = measure, .folds = true }, profile, threads);
}

const char *score_class(const struct score *score)
{
	if (score->classes == 1U << HEAP_COLD)
		return "cold";
	if (score->classes == 1U << HEAP_HOT)
		return "hot";
	return score->classes & 1U << HEAP_COLD ? "mixed" : "notcold";
}

int choose_measures(const struct profile *profile, enum measure wanted,
		    enum measure chosen[MOST_MEASURES], struct report *report)
{
	static const enum measure defaults[MOST_MEASURES] = { BY_BYTES, BY_TOTAL, BY_SUM };
	static const char *const families[] = { [FAMILY_COUNTERS] = "counters",
						[FAMILY_HEAP] = "heap contexts",
						[FAMILY_SAMPLES] = "samples" };
	int count = 0;

	if (wanted == BY_ENTRY && !counts_entries_first(profile))
		report_warning(
			report,
			"--by entry shows first counters, which in this profile need not count calls: "
			"build with -mllvm -pgo-instrument-entry");
	if (wanted != MEASURES) {
		chosen[0] = wanted;
		return profile_has_measure(profile, wanted)
			       ? 1
			       : report_fatal(report, "--by %s is for %s, and the input has none",
					      measure_words[wanted],
					      families[measure_family(wanted)]);
	}
	for (int i = 0; i < MOST_MEASURES; i++)
		if (profile_has_measure(profile, defaults[i]))
			chosen[count++] = defaults[i];
	return count ? count : report_fatal(report, "the input has no counts");
}

void scores_free(struct scores *scores)
{
	free(scores->rows.items);
	name_table_free(&scores->labels);
}
