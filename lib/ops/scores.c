#include "ops/scores.h"

#include "ops/hot_lines.h"

#define MEASURE_WORD(id, word, part) word,
#define MEASURE_PART(id, word, part) part,
const char *const measure_words[MEASURES] = { EACH_MEASURE(MEASURE_WORD) };
const enum part measure_parts[MEASURES] = { EACH_MEASURE(MEASURE_PART) };

/* In the order in which their tables are shown. */
static const enum measure default_measures[] = { BY_BYTES, BY_TOTAL, BY_SUM };
_Static_assert(COUNT_OF(default_measures) == PARTS - 1, "each part but PART_CS_COUNTERS has one");

static bool profile_has_measure(const struct profile *profile, enum measure measure)
{
	enum part part = measure_parts[measure];

	return profile_has_part(profile, part) ||
	       (part == PART_COUNTERS && profile_has_part(profile, PART_CS_COUNTERS));
}

/* IR-level instrumentation puts its counters where they cost least, unless told otherwise. */
bool counts_entries_first(const struct profile *profile)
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
	struct name_table callees; /* the functions that it stands for */
	const struct demangler *demangler;
	const struct heap_thresholds *thresholds; /* null for the defaults */
	struct source_lines *lines;
	bool folds, cs, has_probes;
	unsigned parts;  /* those that count, of the parts that the measure is for */
	bool in_cs_func; /* the latest func record, to which values belong, is context-sensitive */
	struct scores scores;
	ARRAY(uint32_t) rows; /* by label and way: a position plus 1 */
	struct buffer stack;
};

static bool is_callee(const struct scorer *s, const struct name *name)
{
	return name_table_find(&s->callees, name) != NO_NAME;
}

static size_t row_of(struct scorer *s, const struct name *label, enum way way)
{
	static const char *const ways[WAYS] = { [WAY_CALL] = "call",
						[WAY_INLINED] = "inlined",
						[WAY_CONTEXT] = "context" };
	struct name key = s->demangler->style == NAMES_SHORT && !s->folds
				  ? demangled(s->demangler, label)
				  : *label;
	name_id id = name_table_add(&s->scores.labels, &key);
	size_t slot = (size_t)id * WAYS + way;

	ARRAY_EXTEND(s->rows, slot + 1);
	if (!s->rows.items[slot]) {
		ARRAY_PUSH(s->scores.rows, (struct score){ .name = *name_at(&s->scores.labels, id),
							   .way = ways[way] });
		s->rows.items[slot] = (uint32_t)s->scores.rows.count;
	}
	return s->rows.items[slot] - 1;
}

/* Flame graph tools split at semicolons and lines, and know no escapes. */
static void put_folded_text(struct buffer *out, struct name name)
{
	size_t start = out->len;

	if (!name.text.len)
		put_name(out, &name);
	put_masked(out, name.text);
	for (size_t i = start; i < out->len; i++)
		if (out->data[i] == ';')
			out->data[i] = ':';
}

static void put_folded_name(struct scorer *s, const struct name *function)
{
	put_folded_text(&s->stack, demangled(s->demangler, function));
}

static void put_folded_place(struct scorer *s, const struct record *record, size_t frame)
{
	bool is_sampled = record->type == RECORD_LINE && frame + 1 == record->frame_count;
	struct hot_line place = { .offset = is_sampled ? (uint32_t)(record->location >> 32)
						       : record->frames[frame].line,
				  .is_probe = s->has_probes && !record->mib };

	put_byte(&s->stack, ' ');
	if (place.is_probe ||
	    !source_lines_find(s->lines, &record->frames[frame].name, place.offset, &place.at)) {
		put_hot_line(&s->stack, &place, SIZE_MAX);
		return;
	}
	put_folded_text(&s->stack, name_of(place.at.file));
	put_byte(&s->stack, ':');
	put_decimal(&s->stack, place.at.line);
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
		put_folded_name(s, &record->frames[i].name);
		if (s->lines)
			put_folded_place(s, record, i);
	}
	if (depth == 0)
		put_folded_name(s, &record->name);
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
	score->classes |=
		1U << mib_class_at(mib, s->thresholds ? s->thresholds : &default_thresholds);
}

static void score_counters(struct scorer *s, const struct record *record)
{
	const uint64_t *terms;
	size_t count = sum_terms(record, s->parts, &terms);

	if (record->type == RECORD_FUNC)
		s->in_cs_func = part_of(record) == PART_CS_COUNTERS;
	bool is_cs = s->in_cs_func && hash_is_cs(record->hash);

	if (!(s->parts & 1U << (is_cs ? PART_CS_COUNTERS : PART_COUNTERS)))
		return;
	if (!s->callee && record->type == RECORD_FUNC) {
		size_t row = row_at(s, record, 0);

		for (size_t i = 0; i < (s->measure == BY_ENTRY ? min_u64(count, 1) : count); i++)
			add(s, row, terms[i], NULL);
	} else if (s->callee && record->type == RECORD_ICALL && is_callee(s, record->names)) {
		add(s, row_of(s, &record->name, WAY_CALL), record->count, NULL);
	}
}

static void score_sample(struct scorer *s, const struct record *record)
{
	size_t depth = record->frame_count;
	bool is_self = s->measure == BY_SELF || (s->folds && s->measure == BY_TOTAL);
	const uint64_t *total;

	if (s->measure == BY_LINES) {
		if (record->type == RECORD_LINE)
			add(s, row_at(s, record, depth), record->count, NULL);
	} else if (sum_terms(record, s->parts, &total)) {
		add(s, row_at(s, record, depth), s->measure == BY_HEAD ? record->head : *total,
		    NULL);
	} else if (is_self && record->type == RECORD_SAMPLE) {
		if (s->folds || !(record->sample.attributes & ATTRIBUTE_COPY))
			add(s, row_at(s, record, depth), record->count, NULL);
		size_t row = row_at(s, record, depth - 1);
		struct score *outer = &s->scores.rows.items[row];

		outer->inlined = saturating_add(outer->inlined, record->count);
	}
}

static void score_sample_caller(struct scorer *s, const struct record *record)
{
	const struct frame *frames = record->frames;
	size_t depth = record->frame_count;

	if (record->type == RECORD_CALL && s->measure == BY_HEAD && is_callee(s, record->names))
		add(s, row_of(s, &frames[depth - 1].name, WAY_CALL), record->count, NULL);
	if (record->type == RECORD_SAMPLE && s->measure != BY_HEAD && depth > 1 &&
	    is_callee(s, &frames[depth - 1].name))
		add(s,
		    row_of(s, &frames[depth - 2].name,
			   record_is_inlined(record) ? WAY_INLINED : WAY_CONTEXT),
		    record->count, NULL);
}

static void score_heap(struct scorer *s, const struct record *record)
{
	const struct frame *frames = record->frames;
	const uint64_t *allocations;

	if (!sum_terms(record, s->parts, &allocations))
		return;
	uint64_t amount =
		s->measure == BY_BYTES ? record->mib->values[MIB_TOTAL_SIZE] : *allocations;

	if (!s->callee)
		add(s, row_at(s, record, record->frame_count), amount, record->mib);
	/* In a recursion, the outermost call is the one that reaches the callee. */
	for (size_t i = 0; s->callee && i < record->frame_count; i++) {
		if (!is_callee(s, &frames[i].name))
			continue;
		s->scores.has_callee = true;
		if (i)
			add(s,
			    row_of(s, &frames[i - 1].name,
				   frames[i].inlined ? WAY_INLINED : WAY_CALL),
			    amount, record->mib);
		break;
	}
}

static int score_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct scorer *s = (struct scorer *)sink;

	(void)report;
	switch (record_kinds[record->type].family) {
	case FAMILY_COUNTERS:
		score_counters(s, record);
		break;
	case FAMILY_SAMPLES:
		if (s->parts & 1U << PART_SAMPLES)
			(s->callee ? score_sample_caller : score_sample)(s, record);
		break;
	case FAMILY_HEAP:
		score_heap(s, record);
		break;
	case FAMILY_RUNS:
	case FAMILY_ACCESSES:
		break;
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

int compare_scores(const void *left, const void *right)
{
	const struct score *a = left;
	const struct score *b = right;

	return a->amount != b->amount ? COMPARE(b->amount, a->amount) : compare_labels(a, b);
}

static struct scores score(struct scorer s, const struct profile *profile, unsigned threads)
{
	s.sink = (struct sink){ score_record, .put_samples = s.folds ? NULL : put_samples_once };
	s.has_probes = profile_has_probes(profile);
	if (s.callee) {
		demangler_find(s.demangler, s.callee, &s.callees);
		s.scores.has_callee = name_table_size(&s.callees) ||
				      name_table_find(profile_names(profile), s.callee) != NO_NAME;
		name_table_add(&s.callees, s.callee);
	}
	s.parts = 1U << measure_parts[s.measure];
	if (measure_parts[s.measure] == PART_COUNTERS)
		s.parts = s.cs ? 1U << PART_CS_COUNTERS
			       : (s.parts | 1U << PART_CS_COUNTERS) & summed_parts(profile);
	profile_walk(profile, threads, &s.sink, NULL);
	for (size_t i = 0; i < s.scores.rows.count; i++) {
		struct score *row = &s.scores.rows.items[i];

		row->amount -= min_u64(row->amount, row->inlined);
		s.scores.total = saturating_add(s.scores.total, row->amount);
		s.scores.bytes = saturating_add(s.scores.bytes, row->bytes);
		s.scores.allocations = saturating_add(s.scores.allocations, row->allocations);
	}
	ARRAY_SORT(s.scores.rows, s.folds ? compare_labels : compare_scores);
	for (size_t i = 0;
	     s.demangler->style == NAMES_DEMANGLED && !s.folds && i < s.scores.rows.count; i++)
		s.scores.rows.items[i].name = demangled(s.demangler, &s.scores.rows.items[i].name);
	name_table_free(&s.callees);
	free(s.rows.items);
	buffer_free(&s.stack);
	return s.scores;
}

struct scores score_functions(const struct profile *profile, enum measure measure,
			      const struct name *callee, bool cs, const struct demangler *demangler,
			      const struct heap_thresholds *thresholds, unsigned threads)
{
	return score((struct scorer){ .measure = measure,
				      .callee = callee,
				      .cs = cs,
				      .thresholds = thresholds,
				      .demangler = demangler },
		     profile, threads);
}

struct scores score_stacks(const struct profile *profile, enum measure measure,
			   const struct demangler *demangler, struct source_lines *lines,
			   unsigned threads)
{
	return score(
		(struct scorer){
			.measure = measure, .folds = true, .demangler = demangler, .lines = lines },
		profile, threads);
}

const char *score_class(const struct score *score)
{
	if (score->classes == 1U << HEAP_COLD)
		return "cold";
	if (score->classes == 1U << HEAP_HOT)
		return "hot";
	return score->classes & 1U << HEAP_COLD ? "mixed" : "notcold";
}

static void note_missing_totals(const struct sample_store *store, struct report *report)
{
	size_t count = 0;

	for (size_t i = 0; i < store->functions.count; i++)
		count += !details_of(store->functions.items[i]->entries.items)->traits.layout;
	if (count)
		report_note(
			report,
			"left out %zu function%s without a \"sample\" line, which gives the total; --by lines needs none",
			count, plural(count));
}

int choose_measures(const struct profile *profile, enum measure wanted, enum measure chosen[PARTS],
		    struct report *report)
{
	int count = 0;

	if (wanted == BY_ENTRY && !counts_entries_first(profile))
		report_warning(
			report,
			"--by entry shows first counters, which in this profile need not count calls: "
			"build with -mllvm -pgo-instrument-entry");
	if (wanted == MEASURES || wanted == BY_TOTAL || wanted == BY_SELF || wanted == BY_HEAD)
		note_missing_totals(profile_samples(profile), report);
	if (wanted != MEASURES) {
		chosen[0] = wanted;
		return profile_has_measure(profile, wanted)
			       ? 1
			       : report_fatal(report, "--by %s is for %s, and the input has none",
					      measure_words[wanted],
					      first_part(1U << measure_parts[wanted])->noun);
	}
	for (size_t i = 0; i < COUNT_OF(default_measures); i++)
		if (profile_has_measure(profile, default_measures[i]))
			chosen[count++] = default_measures[i];
	return count ? count : report_fatal(report, "the input has no counts");
}

void scores_free(struct scores *scores)
{
	free(scores->rows.items);
	name_table_free(&scores->labels);
}
