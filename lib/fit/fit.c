#include "fit/fit.h"

#include "base/keyset.h"
#include "fit/instrumented.h"
#include "fit/named.h"
#include "ops/function_sum.h"

struct judge {
	struct sink sink;
	struct fit *fit;
	struct build build;
	enum part part;
	uint32_t flags; /* of the part's functions or samples */
	struct naming naming;
};

static void lose(struct judge *judge, const struct name *name, enum verdict verdict, double sum)
{
	struct fit *fit = judge->fit;
	struct name known =
		name_has_text(name) ? *name : name_table_resolve(&judge->build.names, name->hash);
	name_id id = name_table_add(&fit->names, &known);

	if (id == fit->losses.count)
		ARRAY_PUSH(fit->losses, (struct loss){ *name_at(&fit->names, id), verdict, 0 });
	fit->losses.items[id].sum += sum;
}

static enum verdict judge_counters(const struct build *build, const struct record *record)
{
	const struct func_traits *traits = &record->traits;
	struct fingerprint fingerprint = { record->hash, record->counter_count };
	enum verdict verdict = build_judge(build, &record->name, fingerprint);

	if (verdict != VERDICT_REHASHED || traits->flags & FLAG_IR ||
	    source_versions[traits->source_version].lowest >= V_SHORT_HASHES)
		return verdict;
	/* A front end that clears the top four bits keeps them when it is given an older profile. */
	fingerprint.hash &= UINT64_MAX >> 4;
	return build_judge(build, &record->name, fingerprint);
}

/* Inlined samples are reached through their callers, so the outermost that fails has lost them. */
static enum verdict judge_samples(const struct judge *judge, const struct record *record,
				  const struct name **loser)
{
	enum verdict verdict = VERDICT_APPLIES;

	for (size_t i = record->own_frame; i < record->frame_count && verdict == VERDICT_APPLIES;
	     i++) {
		const struct frame *frame = &record->frames[i];
		struct fingerprint fingerprint = { .hash = judge->naming.has_probes
								   ? frame->checksum
								   : 0 };

		*loser = i == record->own_frame ? &record->name : &frame->name;
		verdict = build_judge(&judge->build, *loser, fingerprint);
	}
	return verdict;
}

/* The totals of samples need not be the sums of their parts, so their lines are counted. */
static double sum_of(const struct record *record, enum part part)
{
	const uint64_t *terms = NULL;
	double sum = 0;

	if (part == PART_SAMPLES)
		return record->type == RECORD_LINE ? (double)record->count : 0;
	for (size_t i = sum_terms(record, 1U << part, &terms); i > 0; i--)
		sum += (double)terms[i - 1];
	return sum;
}

static int judge_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct judge *judge = (struct judge *)sink;
	const struct name *loser = &record->name;
	double sum = sum_of(record, judge->part);
	enum verdict verdict;

	(void)report;
	if (sum <= 0)
		return 0;
	if (judge->part == PART_SAMPLES)
		verdict = judge_samples(judge, record, &loser);
	else if (judge->part == PART_HEAP)
		verdict = build_judge(&judge->build, loser, (struct fingerprint){ 0 });
	else
		verdict = judge_counters(&judge->build, record);
	judge->fit->total += sum;
	if (verdict == VERDICT_APPLIES)
		judge->fit->applied += sum;
	else
		lose(judge, loser, verdict, sum);
	return 0;
}

static int gather_flags(struct sink *sink, const struct record *record, struct report *report)
{
	struct judge *judge = (struct judge *)sink;

	(void)report;
	if (part_of(record) != judge->part)
		return 0;
	if (record->type == RECORD_FUNC)
		judge->flags |= record->traits.flags;
	else if (record->type == RECORD_SAMPLE)
		judge->flags |= record->sample.flags;
	return 0;
}

static struct naming naming_of_samples(const struct profile *profile, uint32_t flags)
{
	const struct name_table *names = profile_names(profile);
	struct naming naming = { flags & SAMPLE_PROBE, flags & SAMPLE_UNIQ };

	for (name_id id = 0; id < name_table_size(names) && !naming.keeps_unique; id++) {
		struct bytes text = name_at(names, id)->text;

		naming.keeps_unique = text.len && bytes_find(text, UNIQUE_MARK) < text.len;
	}
	return naming;
}

static int read_build(struct judge *judge, const struct profile *profile,
		      const program_list *programs, struct report *report)
{
	judge->sink.put = gather_flags;
	profile_walk(profile, 1, &judge->sink, report);
	judge->sink.put = judge_record;
	uint32_t flags = judge->flags;

	if (judge->part == PART_COUNTERS)
		return add_instrumented(&judge->build, programs, flags & ~FLAG_CS, report);
	if (judge->part == PART_CS_COUNTERS)
		return add_instrumented(&judge->build, programs, flags, report);
	judge->naming = judge->part == PART_SAMPLES ? naming_of_samples(profile, flags)
						    : (struct naming){ .keeps_unique = true };
	return add_named(&judge->build, programs, judge->naming, report);
}

static int choose_part(const struct profile *profile, bool cs, enum part *part,
		       struct report *report)
{
	unsigned parts = 0;

	for (enum part each = 0; each < PARTS; each++)
		parts |= (unsigned)profile_has_part(profile, each) << each;
	if (cs && !(parts & 1U << PART_CS_COUNTERS))
		return report_fatal(report, "--cs: the profile has no context-sensitive counters");
	if (!parts)
		return report_fatal(report, "the profile has no counts");
	const struct part_kind *judged = first_part(cs ? 1U << PART_CS_COUNTERS : parts);
	unsigned others =
		parts & ~(1U << judged->part | 1U << PART_COUNTERS | 1U << PART_CS_COUNTERS);

	if (others)
		report_note(report, "only the profile's %s are judged, not its %s", judged->noun,
			    first_part(others)->noun);
	*part = judged->part;
	return 0;
}

static int compare_losses(const void *left, const void *right)
{
	const struct loss *a = left;
	const struct loss *b = right;
	int order = COMPARE(b->sum, a->sum);

	return order ? order : name_compare(&a->name, &b->name);
}

/* Building in another directory renames every static function, though no code has changed. */
static void note_moved_statics(const struct fit *fit, const struct build *build,
			       struct report *report)
{
	struct name_table bare = { .borrows_texts = true };
	ARRAY(name_id) owners = { 0 };

	for (name_id id = 0; id < name_table_size(&build->names); id++) {
		struct bytes text = name_at(&build->names, id)->text;
		struct name name = name_of(without_file(text));

		if (name.text.len < text.len && name_table_add(&bare, &name) == owners.count)
			ARRAY_PUSH(owners, id);
	}
	for (size_t i = 0; i < fit->losses.count && owners.count; i++) {
		const struct loss *loss = &fit->losses.items[i];

		if (loss->verdict != VERDICT_MISSING || !name_has_text(&loss->name))
			continue;
		struct name name = name_of(without_file(loss->name.text));
		name_id id = name_table_find(&bare, &name);

		if (name.text.len == loss->name.text.len || id == NO_NAME)
			continue;
		report_note(
			report,
			"%s is missing, but the program has %s; if the file has moved, see prof-rename(1)",
			name_excerpt(&loss->name).text,
			name_excerpt(name_at(&build->names, owners.items[id])).text);
		break;
	}
	free(owners.items);
	name_table_free(&bare);
}

/* The old program may have been given only to name its raw runs. */
static void note_makers(const program_list *programs, struct report *report)
{
	for (size_t i = 0; i < programs->count && programs->count > 1; i++) {
		const struct program *program = programs->items[i];

		if (program->correlations || program->symbolizer.answered)
			report_note(
				report,
				"%s wrote the inputs, so all their counts apply; to check another build, run them through prof-merge first, and give only that build here",
				program->object.in.name);
	}
}

int fit_profile(struct fit *fit, const struct profile *profile, const program_list *programs,
		bool cs, struct report *report)
{
	struct judge judge = { .fit = fit };

	*fit = (struct fit){ 0 };
	int status = choose_part(profile, cs, &judge.part, report);

	if (status == 0)
		status = read_build(&judge, profile, programs, report);
	if (status == 0)
		status = profile_walk(profile, 1, &judge.sink, report);
	if (status == 0 && fit->total <= 0)
		status = report_fatal(report, "the profile has no counts");
	if (status == 0 && fit->losses.count) {
		qsort(fit->losses.items, fit->losses.count, sizeof *fit->losses.items,
		      compare_losses);
		note_moved_statics(fit, &judge.build, report);
	}
	if (status == 0)
		note_makers(programs, report);
	build_free(&judge.build);
	return status;
}

int fit_demangle(struct fit *fit, struct demangler *demangler, struct report *report)
{
	struct keyset keys = { 0 };
	size_t kept = 0;

	if (demangle_all(demangler, &fit->names, report) < 0)
		return -1;
	for (size_t i = 0; i < fit->losses.count; i++)
		fit->losses.items[i].name = demangled(demangler, &fit->losses.items[i].name);
	if (demangler->style != NAMES_SHORT)
		return 0;
	for (size_t i = 0; i < fit->losses.count; i++) {
		struct loss loss = fit->losses.items[i];
		size_t id = keyset_add(&keys, hash_pair(name_hash(&loss.name), loss.verdict));

		if (id == kept)
			fit->losses.items[kept++] = loss;
		else
			fit->losses.items[id].sum += loss.sum;
	}
	fit->losses.count = kept;
	ARRAY_SORT(fit->losses, compare_losses);
	keyset_free(&keys);
	return 0;
}

void fit_free(struct fit *fit)
{
	free(fit->losses.items);
	name_table_free(&fit->names);
}
