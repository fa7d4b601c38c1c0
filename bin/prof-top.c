#include "driver/cli.h"
#include "top/top.h"

enum { BY = FIRST_LONG_OPTION, CALLERS, CS, CONTEXTS };

static const struct cli_option options[] = {
	{ 'n', NULL, "N", "show N rows (default: 20; 0 shows all)" },
	{ BY, "by", "KEY",
	  "counters: sum, max, entry; samples: total, self, head, lines, line; heap: bytes, allocs" },
	{ CALLERS, "callers", "NAME", "list the immediate callers of the function NAME" },
	{ CS, "cs", NULL, "show the counters from -fcs-profile-generate" },
	{ CONTEXTS, "contexts", NULL, "list allocating call stacks, each as cold, notcold or hot" },
	OPTION_FRAMES,
	OPTION_COLD_LIFETIME,
	OPTION_COLD_DENSITY,
	OPTION_HOT_DENSITY,
	{ 0 },
};

static const struct cli_tool tool = {
	.name = "prof-top",
	.operands = "[INPUT ...]",
	.summary = "List the hottest functions, their callers, or the largest allocations.",
	.options = options,
	.demangles = true,
};

int main(int argc, char *argv[])
{
	struct cli *cli = cli_start(&tool, argc, argv);
	struct top_request request = { .rows = 20,
				       .measure = MEASURES,
				       .heap = default_context_options() };

	for (int key; (key = cli_option(cli)) != -1;) {
		if (key == 'n')
			request.rows = cli_number(cli, 0, UINT64_MAX);
		else if (key == BY)
			request.measure = (enum measure)cli_choice(cli, measure_words, MEASURES);
		else if (key == CS)
			request.cs = true;
		else if (key == CONTEXTS)
			request.contexts = true;
		else if (!take_context_option(cli, key, &request.heap))
			request.callee = cli->argument;
	}
	if (request.contexts && (request.cs || request.callee ||
				 (request.measure != MEASURES && request.measure != BY_BYTES)))
		cli_usage_error(
			"--contexts ranks by bytes, and goes with neither --callers nor --cs");
	if (request.heap.has_frames && !request.contexts)
		cli_usage_error("--frames goes with --contexts");
	if (request.callee && request.measure == BY_LINE)
		cli_usage_error("--callers does not go with --by line");
	if (request.cs && request.measure == MEASURES)
		request.measure = BY_SUM;
	if (request.cs && measure_parts[request.measure] != PART_COUNTERS)
		cli_usage_error("--cs goes with --by sum, max or entry");
	return cli_finish(cli, cli_open(cli) < 0 ? -1 : print_top(cli, &request));
}
