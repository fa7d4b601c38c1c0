#include "format/instr/write.h"

#include "format/instr/indexed_write.h"
#include "format/instr/output_func.h"
#include "format/instr/proftext_write.h"
#include "profile/adder.h"

struct respeller {
	struct sink sink;
	struct sink *adder;
	struct arena scratch;
};

static struct name respell(struct name name, void *context, struct arena *scratch)
{
	(void)context;
	return name_in_old_spelling(name, scratch);
}

static int respell_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct respeller *respeller = (struct respeller *)sink;
	enum family family = record_kinds[record->type].family;
	struct record changed = *record;

	if (family != FAMILY_COUNTERS && family != FAMILY_RUNS)
		return 0;
	arena_reset(&respeller->scratch);
	record_change_names(&changed, respell, NULL, &respeller->scratch);
	return sink_put(respeller->adder, &changed, report);
}

/* A name's hash changes with its spelling, in call targets and traces too. */
static int copy_in_old_spelling(const struct profile *profile, struct profile *copy,
				unsigned threads, struct report *report)
{
	struct respeller respeller = { .sink = { .put = respell_record },
				       .adder = adder_open(copy, 1) };

	profile_walk(profile, threads, &respeller.sink, report);
	adder_close(respeller.adder);
	arena_free(&respeller.scratch);
	return profile_finish(copy, report);
}

static bool has_static_names(const struct name_table *names)
{
	for (name_id id = 0; id < name_table_size(names); id++) {
		struct bytes text = name_at(names, id)->text;

		if (text.len && new_static_separator(text) < text.len)
			return true;
	}
	return false;
}

static void warn_of_traces(const struct instr_target *target, struct report *report)
{
	const struct output_traces *traces = target->traces;
	size_t all = traces->count + traces->left_out;

	if (traces->left_out)
		report_warning(report,
			       "left out %zu of %zu trace%s, since the limit on their %s is %zu",
			       traces->left_out, all, plural(all),
			       target->options->longest_trace ? "number" : "length", traces->count);
	if (traces->cut)
		report_warning(report, "cut %zu trace%s to the limit of %zu function%s",
			       traces->cut, plural(traces->cut), target->options->longest_trace,
			       plural(target->options->longest_trace));
}

int instr_write(const struct profile *profile, struct instr_target target, struct output *out,
		struct report *report)
{
	struct output_traces traces = { 0 };
	struct profile *respelled = NULL;
	int status = choose_target(profile, &target, report);

	if (status == 0 && target.old_spelling && has_static_names(profile_names(profile))) {
		respelled = profile_new(false, NULL);
		profile_keep_spellings(respelled);
		status = copy_in_old_spelling(profile, respelled, target.options->threads, report);
		profile = respelled;
	}
	if (status == 0 && target.flags & FLAG_TEMPORAL) {
		traces = choose_traces(profile_runs(profile), &target);
		target.traces = &traces;
		warn_of_traces(&target, report);
	}
	if (status == 0)
		status = (target.text ? proftext_write : indexed_write)(profile, &target, out,
									report);
	free(traces.traces);
	profile_free(respelled);
	return status;
}
