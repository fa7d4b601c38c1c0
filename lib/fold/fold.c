#include "fold/fold.h"

#include <inttypes.h>

#include "driver/merge.h"
#include "model/scale.h"
#include "ops/pprof.h"
#include "ops/reshape.h"

static int write_pprof(struct cli *cli, struct profile *profile, enum measure measure)
{
	struct pprof_options how = { .measure = measure,
				     .programs = cli->inputs.programs,
				     .demangler = &cli->demangler,
				     .threads = cli->inputs.options.threads };

	return put_pprof(&cli->output.buffer, profile, &how, &cli->report);
}

static int print_stacks(struct cli *cli, const struct profile *profile, enum measure measure,
			struct source_lines *lines)
{
	if (demangle_all(&cli->demangler, profile_names(profile), &cli->report) < 0)
		return -1;
	struct scores stacks =
		score_stacks(profile, measure, &cli->demangler, lines, cli->inputs.options.threads);
	bool overflowed = false;

	for (size_t i = 0; i < stacks.rows.count; i++) {
		if (stacks.rows.items[i].amount == 0)
			continue;
		put_bytes(&cli->output.buffer, stacks.rows.items[i].name.text);
		put_format(&cli->output.buffer, " %" PRIu64 "\n", stacks.rows.items[i].amount);
		output_drain(&cli->output);
		overflowed |= stacks.rows.items[i].amount == UINT64_MAX;
	}
	if (overflowed)
		warn_of_overflow(&cli->report, NULL);
	scores_free(&stacks);
	return 0;
}

static int print_with_lines(struct cli *cli, const struct profile *profile, enum measure measure)
{
	struct source_lines lines;

	if (measure_parts[measure] == PART_COUNTERS)
		return report_fatal(
			&cli->report,
			"--lines is for samples and heap contexts, and the input has none");
	int status = source_lines_read(&lines, cli->inputs.programs, &cli->report);

	if (status == 0)
		status = print_stacks(cli, profile, measure == BY_TOTAL ? BY_LINES : measure,
				      &lines);
	source_lines_note(&lines, &cli->report);
	source_lines_free(&lines);
	return status;
}

static int fold_sum(struct cli *cli, struct profile *profile, void *context)
{
	const struct fold_request *request = context;
	enum measure measures[PARTS];

	if (choose_measures(profile, request->measure, measures, &cli->report) < 0)
		return -1;
	if (request->for_pprof ||
	    (measure_parts[measures[0]] == PART_SAMPLES && measures[0] != BY_HEAD))
		note_copies(profile_samples(profile), "unlike prof-top, the stacks count",
			    &cli->report);
	if (request->for_pprof)
		return write_pprof(cli, profile, measures[0]);
	if (request->with_lines)
		return print_with_lines(cli, profile, measures[0]);
	return print_stacks(cli, profile, measures[0], NULL);
}

int fold_inputs(struct cli *cli, struct fold_request *request)
{
	return cli_merge(cli, fold_sum, request);
}
