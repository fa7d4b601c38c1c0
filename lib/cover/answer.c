#include "cover/answer.h"

#include <unistd.h>

#include "cover/chart.h"
#include "cover/function_names.h"
#include "cover/gates.h"
#include "cover/minimize.h"
#include "cover/mismatches.h"
#include "cover/rows.h"
#include "coverage/lcov.h"
#include "driver/merge.h"

struct job {
	const struct scope *scope;
	struct summary_table table;
};

static unsigned wanted_by(const struct cover_request *request)
{
	unsigned parts =
		request->format == COVER_ROWS && !request->lists_mismatched ? request->types : 0;

	if (request->format == COVER_LCOV)
		parts = 1U << PART_LINES | 1U << PART_BRANCHES | 1U << PART_FUNCTIONS;
	return request->format != COVER_ROWS || has_gates(request) ? parts | WANT_SUMMARY : parts;
}

static void put_files(struct output *out, struct job *job, struct coverage *coverage)
{
	const struct cover_request *request = job->scope->request;
	unsigned wanted = wanted_by(request);
	struct file_coverage file = { 0 };
	scoped_files files = { 0 };

	scope_list(job->scope, coverage, &files);
	for (size_t i = 0; i < files.count; i++) {
		if (!scoped_coverage(coverage, &files.items[i], wanted, &file))
			continue;
		demangle_functions(request, &file);
		if (request->format == COVER_ROWS)
			put_rows(&out->buffer, &file, wanted, request->demangler->style, NULL);
		else if (request->format == COVER_LCOV)
			put_lcov(&out->buffer, &file);
		summary_table_add(&job->table, &file);
		output_drain(out);
	}
	free(files.items);
	file_coverage_free(&file);
}

static void put_report(struct output *out, const struct job *job)
{
	const struct cover_request *request = job->scope->request;

	if (isatty(out->fd)) {
		struct terminal terminal = terminal_of(out->fd);

		put_summary_chart(&out->buffer, &job->table, request->shows_mcdc, &terminal);
	} else {
		put_summary_table(&out->buffer, &job->table, request->shows_mcdc, !request->diff);
	}
}

/* An empty profile is the coverage of no runs, which is a fair question. */
int check_profile(const struct profile *profile, const struct coverage_match *match,
		  struct report *report)
{
	const struct name_table *names = profile_names(profile);

	if (match->found)
		return 0;
	if (name_table_size(names))
		return report_fatal(
			report,
			"no function of the profile, such as %s, is in the programs; give -b the one that was run",
			name_excerpt(name_at(names, 0)).text);
	report_note(report, "the profile has no counters, so it covers nothing");
	return 0;
}

static int answer(struct cli *cli, struct profile *profile, void *context)
{
	struct job *job = context;
	const struct cover_request *request = job->scope->request;
	struct coverage *coverage = coverage_new(&job->scope->mappings);
	struct coverage_match match;
	int status = coverage_count(coverage, profile, &match, &cli->report) < 0
			     ? -1
			     : check_profile(profile, &match, &cli->report);

	if (status == 0) {
		if (request->lists_mismatched)
			put_mismatch_rows(&cli->output.buffer, job->scope, &match);
		else
			warn_of_mismatches(job->scope, &match, &cli->report);
		if (request->minimizes)
			status = print_minimized(cli, job->scope, coverage);
		else
			put_files(&cli->output, job, coverage);
		if (request->format == COVER_REPORT)
			put_report(&cli->output, job);
	}
	coverage_free(coverage);
	return status;
}

int cover_sum(struct cli *cli, const struct scope *scope, struct tally total[PARTS])
{
	struct job job = { .scope = scope };

	if (scope->request->minimizes && check_rereadable(&cli->inputs.sources, &cli->report) < 0)
		return -1;
	int status = cli_merge(cli, answer, &job);

	memcpy(total, job.table.total, sizeof job.table.total);
	free(job.table.files.items);
	return status;
}
