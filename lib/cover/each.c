#include "cover/each.h"

#include "base/keyset.h"
#include "cover/answer.h"
#include "cover/mismatches.h"
#include "cover/rows.h"

struct job {
	struct cli *cli;
	const struct scope *scope;
	struct coverage *coverage;
	const char *input; /* its name in messages */
	size_t judged, foreign;
	struct keyset names;       /* the name hashes of the programs' functions */
	ARRAY(size_t) name_counts; /* by their numbers: how many functions have the name */
};

static size_t *name_count_of(struct job *job, const struct function_mapping *function)
{
	size_t name = keyset_add(&job->names, function->name.hash);

	ARRAY_EXTEND(job->name_counts, name + 1);
	return &job->name_counts.items[name];
}

/* A run is of one program. If it matches that one's main, the main of another is no concern. */
static void warn_of_own_mismatches(struct job *job, struct coverage_match match,
				   struct report *report)
{
	ARRAY(const struct function_mapping *) own = { 0 };

	for (size_t i = 0; i < match.mismatched_count; i++)
		--*name_count_of(job, match.mismatched[i]);
	for (size_t i = 0; i < match.mismatched_count; i++)
		if (*name_count_of(job, match.mismatched[i]) == 0)
			ARRAY_PUSH(own, match.mismatched[i]);
	for (size_t i = 0; i < match.mismatched_count; i++)
		++*name_count_of(job, match.mismatched[i]);
	match.mismatched = own.items;
	match.mismatched_count = own.count;
	warn_of_mismatches(job->scope, &match, report);
	free((void *)own.items);
}

static void warn_with_input(void *context, const struct warning *warning)
{
	struct job *job = context;
	struct report *report = &job->cli->report;
	struct buffer text = { 0 };

	put_format(&text, "%s: %s", job->input, warning->text);
	report->warn(report->context,
		     &(struct warning){ warning->kind, warning->format, buffer_string(&text) });
	buffer_free(&text);
}

static int put_input(const struct profile *profile, size_t position, void *context,
		     struct report *report)
{
	struct job *job = context;
	struct output *out = &job->cli->output;
	const char *path = job->cli->inputs.sources.list.items[position].path;
	struct report own = { .warn = warn_with_input, .context = job };
	struct coverage_match match;

	job->input = input_name(path);
	if (coverage_count(job->coverage, profile, &match, &own) < 0)
		return report_fatal(report, "%s: %s", job->input, own.message);
	job->judged++;
	/* A run of another program gets only a warning, since a sum would accept it too. */
	if (check_profile(profile, &match, &own) < 0) {
		job->foreign++;
		report_warning(report, "%s: %s", job->input, own.message);
	}
	warn_of_own_mismatches(job, match, &own);
	put_scoped_rows(&out->buffer, job->scope, job->coverage, WANT_ONLY_RUN,
			&(struct name){ bytes_of_string(path), 0 });
	output_drain(out);
	return output_check(out, report);
}

int cover_each(struct cli *cli, const struct scope *scope)
{
	struct job job = { cli, scope, .coverage = coverage_new(&scope->mappings) };

	for (size_t i = 0; i < scope->mappings.functions.count; i++)
		++*name_count_of(&job, &scope->mappings.functions.items[i]);
	int status = each_input(&cli->inputs, put_input, &job, &cli->report);

	keyset_free(&job.names);
	free(job.name_counts.items);
	coverage_free(job.coverage);
	if (status == 0 && job.foreign && job.foreign == job.judged)
		return report_fatal(&cli->report, "no input has counters of the programs");
	return status;
}
