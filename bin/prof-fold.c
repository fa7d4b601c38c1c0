#include <inttypes.h>

#include "driver/cli.h"
#include "ops/pprof.h"

enum { BY = FIRST_LONG_OPTION, FORMAT, LINES };

static const struct cli_option options[] = {
	{ BY, "by", "KEY",
	  "samples: total, lines, line, head; heap: bytes, allocs; counters: sum, max, entry" },
	{ FORMAT, "format", "folded|pprof", "write text (the default), or a file for pprof" },
	{ LINES, "lines", NULL, "end each frame in its source line, from -b" },
	{ 0 },
};

static const struct cli_tool tool = {
	.name = "prof-fold",
	.operands = "[INPUT ...]",
	.summary = "Print folded stacks for flame graph tools, or write them for pprof.",
	.options = options,
	.demangles = true,
};

static int write_pprof(struct cli *cli, struct profile *profile, void *wanted)
{
	enum measure measures[PARTS];

	if (choose_measures(profile, *(enum measure *)wanted, measures, &cli->report) < 0)
		return -1;
	struct pprof_options how = { .measure = measures[0],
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

	for (size_t i = 0; i < stacks.rows.count; i++) {
		if (stacks.rows.items[i].amount == 0)
			continue;
		put_bytes(&cli->output.buffer, stacks.rows.items[i].name.text);
		put_format(&cli->output.buffer, " %" PRIu64 "\n", stacks.rows.items[i].amount);
		output_drain(&cli->output);
	}
	scores_free(&stacks);
	return 0;
}

static int fold(struct cli *cli, struct profile *profile, void *wanted)
{
	enum measure measures[PARTS];

	if (choose_measures(profile, *(enum measure *)wanted, measures, &cli->report) < 0)
		return -1;
	return print_stacks(cli, profile, measures[0], NULL);
}

static int fold_lines(struct cli *cli, struct profile *profile, void *wanted)
{
	enum measure measures[PARTS];
	struct source_lines lines;

	if (choose_measures(profile, *(enum measure *)wanted, measures, &cli->report) < 0)
		return -1;
	if (measure_parts[measures[0]] == PART_COUNTERS)
		return report_fatal(
			&cli->report,
			"--lines is for samples and heap contexts, and the input has none");
	int status = source_lines_read(&lines, cli->inputs.programs, &cli->report);

	if (status == 0)
		status = print_stacks(cli, profile,
				      measures[0] == BY_TOTAL ? BY_LINES : measures[0], &lines);
	source_lines_note(&lines, &cli->report);
	source_lines_free(&lines);
	return status;
}

int main(int argc, char *argv[])
{
	struct cli *cli = cli_start(&tool, argc, argv);
	enum measure wanted = MEASURES;
	bool for_pprof = false;
	bool with_lines = false;

	for (int key; (key = cli_option(cli)) >= 0;) {
		if (key == BY)
			wanted = (enum measure)cli_choice(cli, measure_words, MEASURES);
		else if (key == LINES)
			with_lines = true;
		else if (key == FORMAT)
			for_pprof = cli_choice(cli, (const char *const[]){ "folded", "pprof" }, 2);
	}
	if (wanted == BY_LINE) {
		wanted = BY_LINES;
		with_lines = true;
	}
	if (with_lines && wanted != MEASURES && wanted != BY_LINES &&
	    measure_parts[wanted] != PART_HEAP)
		cli_usage_error("--lines goes with --by lines, bytes or allocs");
	if (cli_open(cli) < 0 || (for_pprof && cli_check_format(cli, NULL) < 0))
		return cli_finish(cli, -1);
	if (for_pprof)
		return cli_finish(cli, cli_merge(cli, write_pprof, &wanted));
	return cli_finish(cli, cli_merge(cli, with_lines ? fold_lines : fold, &wanted));
}
