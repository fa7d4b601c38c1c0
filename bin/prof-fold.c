#include "driver/cli.h"
#include "fold/fold.h"

enum { BY = FIRST_LONG_OPTION, FORMAT, LINES };

static const struct cli_option options[] = {
	{ BY, "by", "KEY",
	  "samples: total, lines, line, head; heap: bytes, allocs; counters: sum, max, entry" },
	{ FORMAT, "format", "folded|pprof", "write text (the default), or a file for pprof" },
	{ LINES, "lines", NULL, "add the source line to each frame; -b gives the file names" },
	{ 0 },
};

static const struct cli_tool tool = {
	.name = "prof-fold",
	.operands = "[INPUT ...]",
	.summary = "Print folded stacks for flame graph tools, or write them for pprof.",
	.options = options,
	.demangles = true,
};

int main(int argc, char *argv[])
{
	struct cli *cli = cli_start(&tool, argc, argv);
	struct fold_request request = { .measure = MEASURES };

	for (int key; (key = cli_option(cli)) != -1;) {
		if (key == BY)
			request.measure = (enum measure)cli_choice(cli, measure_words, MEASURES);
		else if (key == LINES)
			request.with_lines = true;
		else if (key == FORMAT)
			request.for_pprof =
				cli_choice(cli, (const char *const[]){ "folded", "pprof" }, 2);
	}
	if (request.measure == BY_LINE) {
		request.measure = BY_LINES;
		request.with_lines = true;
	}
	if (request.with_lines && request.measure != MEASURES && request.measure != BY_LINES &&
	    measure_parts[request.measure] != PART_HEAP)
		cli_usage_error("--lines goes with --by lines, bytes or allocs");
	if (cli_open(cli) < 0 || (request.for_pprof && cli_check_format(cli, NULL) < 0))
		return cli_finish(cli, -1);
	return cli_finish(cli, fold_inputs(cli, &request));
}
