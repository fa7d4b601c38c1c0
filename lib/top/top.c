#include "top/top.h"

#include <inttypes.h>
#include <unistd.h>

#include "driver/merge.h"
#include "driver/slices.h"
#include "driver/table.h"
#include "model/scale.h"
#include "ops/hot_lines.h"
#include "ops/leaders.h"
#include "ops/name_list.h"

static void add_row(struct table *table, const struct score *row, enum measure measure,
		    double share, double cumulative)
{
	table_field(table, "%" PRIu64, row->amount);
	table_field(table, "%.2f%%", 100 * share);
	table_field(table, "%.2f%%", 100 * cumulative);
	if (measure_parts[measure] == PART_HEAP) {
		table_field(table, "%" PRIu64, measure == BY_BYTES ? row->allocations : row->bytes);
		table_field(table, "%s", score_class(row));
	}
	if (row->way)
		table_field(table, "%s", row->way);
	table_end_row(table, share, &row->name);
}

static void print_scores(struct cli *cli, const struct scores *scores, enum measure measure,
			 const struct top_request *request)
{
	bool is_heap = measure_parts[measure] == PART_HEAP;
	double total = scores->total ? (double)scores->total : 1;
	double sum = 0;
	size_t count = scores->rows.count + scores->unlisted;
	struct table table = { .style = cli->demangler.style };

	put_format(&table.title, "%zu %s%s, ", count, request->callee ? "caller" : "function",
		   plural(count));
	if (is_heap)
		put_format(&table.title, "%" PRIu64 " bytes in %" PRIu64 " allocation%s",
			   scores->bytes, scores->allocations, plural(scores->allocations));
	else
		put_format(&table.title, "%" PRIu64 " in all", scores->total);
	put_format(&table.headings, "%s\tshare\tcumul.%s%s",
		   is_heap || !request->callee ? measure_words[measure]
		   : measure == BY_HEAD || measure_parts[measure] == PART_COUNTERS ? "calls"
										   : "total",
		   !is_heap              ? ""
		   : measure == BY_BYTES ? "\tallocs\tclass"
					 : "\tbytes\tclass",
		   request->callee ? "\tway\tcaller" : "\tfunction");
	for (size_t i = 0; i < scores->rows.count && (i < request->rows || !request->rows); i++) {
		const struct score *row = &scores->rows.items[i];

		sum += (double)row->amount;
		add_row(&table, row, measure, (double)row->amount / total, sum / total);
	}
	table_print(&table, &cli->output);
	if (max_u64(scores->total, max_u64(scores->bytes, scores->allocations)) == UINT64_MAX)
		warn_of_overflow(&cli->report, NULL);
}

static int show_lines(struct cli *cli, const struct profile *profile, uint64_t rows)
{
	enum { FILE_ON_TERMINAL = 20 };
	struct source_lines source;

	if (source_lines_read(&source, cli->inputs.programs, &cli->report) < 0) {
		source_lines_free(&source);
		return -1;
	}
	struct hot_lines lines =
		find_hot_lines(profile, &source, cli->inputs.options.threads, &cli->report);
	struct table table = { .style = cli->demangler.style };
	size_t width = isatty(cli->output.fd) ? FILE_ON_TERMINAL : SIZE_MAX;
	double sum = 0;

	put_format(&table.title, "%zu line%s, %" PRIu64 " in all", lines.rows.count,
		   plural(lines.rows.count), lines.total);
	put_string(&table.headings, "samples\tshare\tcumul.\tline\tfunction");
	for (size_t i = 0; i < lines.rows.count && (i < rows || !rows); i++) {
		const struct hot_line *row = &lines.rows.items[i];
		struct name name = demangled(&cli->demangler, &row->function);
		double share = (double)row->count / (double)lines.total;

		sum += share;
		table_field(&table, "%" PRIu64 "\t%.2f%%\t%.2f%%", row->count, 100 * share,
			    100 * sum);
		put_hot_line(&table.rows, row, width);
		put_byte(&table.rows, '\t');
		table_end_row(&table, share, &name);
	}
	table_print(&table, &cli->output);
	if (lines.total == UINT64_MAX)
		warn_of_overflow(&cli->report, NULL);
	source_lines_note(&source, &cli->report);
	source_lines_free(&source);
	free(lines.rows.items);
	return 0;
}

/* Empty tables are left out, unless all are. Returns false if there is no such callee. */
static bool show_tables(struct cli *cli, const struct profile *profile,
			const struct top_request *request, const struct name *callee,
			const enum measure *measures, int count)
{
	bool is_known = !callee;
	bool has_rows = false;

	for (int i = 0; i < count; i++) {
		struct scores table =
			score_functions(profile, measures[i], callee, request->cs, &cli->demangler,
					&request->heap.thresholds, cli->inputs.options.threads);

		has_rows |= table.rows.count > 0;
		is_known |= table.has_callee || has_rows;
		if (table.rows.count || (is_known && !has_rows && i == count - 1))
			print_scores(cli, &table, measures[i], request);
		scores_free(&table);
	}
	return is_known;
}

/* `measures` can hold one more. */
static int show_callers(struct cli *cli, const struct profile *profile,
			const struct top_request *request, enum measure *measures, int count)
{
	bool lists_counters = measure_parts[measures[count - 1]] == PART_COUNTERS;
	struct arena scratch = { 0 };
	struct name callee;
	int status = 0;

	parse_name(bytes_of_string(request->callee), &scratch, &callee);
	/* Calls and samples do not add up, so each gets a table. */
	if (request->measure == MEASURES && profile_has_part(profile, PART_SAMPLES))
		measures[count++] = BY_HEAD;
	if (!show_tables(cli, profile, request, &callee, measures, count))
		status = report_fatal(
			&cli->report, "the input has no function %s%s", request->callee,
			suggest_function(profile_names(profile), &cli->demangler, &callee).text);
	else if (lists_counters)
		report_note(
			&cli->report,
			"an instrumentation profile records only indirect calls; a sample profile has direct ones too");
	arena_free(&scratch);
	return status;
}

static int show(struct cli *cli, struct profile *profile, void *context)
{
	const struct top_request *request = context;
	enum measure measures[PARTS + 1];

	if (request->contexts)
		return print_contexts(cli, profile, &request->heap, request->rows);
	/* The class of a function is that of its records, each judged alone. */
	profile_note_partly_cold(profile, &cli->report);
	if (request->cs && require_cs_counters(profile, "the input", &cli->report) < 0)
		return -1;
	int count = choose_measures(profile, request->measure, measures, &cli->report);

	if (count < 0 || demangle_all(&cli->demangler, profile_names(profile), &cli->report) < 0)
		return -1;
	if (request->measure == BY_LINE)
		return show_lines(cli, profile, request->rows);
	if (request->callee)
		return show_callers(cli, profile, request, measures, count);
	show_tables(cli, profile, request, NULL, measures, count);
	return 0;
}

static bool rank_slice(struct slice *slice, size_t group, void *context)
{
	struct leaders *leaders = (struct leaders *)context + group;
	const struct profile *sum;

	return slice_add_up(slice, &sum) &&
	       (leaders->measure != BY_ENTRY || counts_entries_first(sum)) &&
	       leaders_add(leaders, sum);
}

/* Returns false, having shown nothing, if the whole profile is needed. */
static bool show_from_slices(struct cli *cli, const struct top_request *request)
{
	enum measure measure = request->measure == MEASURES ? BY_SUM : request->measure;
	struct leaders groups[SLICE_GROUPS];

	if (request->contexts || request->cs || request->callee ||
	    measure_parts[measure] != PART_COUNTERS)
		return false;
	for (size_t i = 0; i < SLICE_GROUPS; i++)
		groups[i] = (struct leaders){ .measure = measure, .limit = request->rows };
	bool is_whole = cli_read_in_slices(cli, rank_slice, groups);
	struct scores scores = leaders_join(groups, SLICE_GROUPS);
	bool shows = is_whole && scores.rows.count;

	if (shows)
		print_scores(cli, &scores, measure, request);
	scores_free(&scores);
	return shows;
}

int print_top(struct cli *cli, struct top_request *request)
{
	return show_from_slices(cli, request) ? 0 : cli_merge(cli, show, request);
}
