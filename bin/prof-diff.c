#include "diff/compare.h"
#include "driver/cli.h"

enum { MIN_SIMILARITY = FIRST_LONG_OPTION, RENAMES, CS, BY };

static const struct cli_option options[] = {
	{ MIN_SIMILARITY, "min-similarity", "PERCENT", "fail if they are less similar than this" },
	{ RENAMES, "renames", NULL, "print only a map of the functions that changed their names" },
	{ CS, "cs", NULL, "compare the counters from -fcs-profile-generate" },
	{ BY, "by", "class", "list the heap contexts that moved between cold, notcold and hot" },
	OPTION_FRAMES,
	OPTION_COLD_LIFETIME,
	OPTION_COLD_DENSITY,
	OPTION_HOT_DENSITY,
	{ 0 },
};

static const struct cli_tool tool = {
	.name = "prof-diff",
	.operands = "A B",
	.summary = "Say how similar two profiles are, and which functions changed most.",
	.options = options,
	.demangles = true,
	.takes_pair = true,
};

int main(int argc, char *argv[])
{
	struct cli *cli = cli_start(&tool, argc, argv);
	struct diff_request request = { .heap = default_context_options() };
	double least = 0;
	double percent = 0;

	for (int key; (key = cli_option(cli)) != -1;) {
		if (key == RENAMES)
			request.renames = true;
		else if (key == CS)
			request.cs = true;
		else if (key == BY)
			request.by_class =
				cli_choice(cli, (const char *const[]){ "class" }, 1) == 0;
		else if (!take_context_option(cli, key, &request.heap))
			least = fraction_percent(cli_percentage(cli));
	}
	if (request.by_class && (request.renames || request.cs))
		cli_usage_error("--by class goes with neither --renames nor --cs");
	if (!request.by_class && (request.heap.has_frames || request.heap.has_thresholds))
		cli_usage_error(
			"--frames, --cold-lifetime and the density options need --by class");
	if (cli_finish(cli, cli_open(cli) < 0 ? -1 : print_diff(cli, &request, &percent)) != 0)
		return 1;
	if (percent < least)
		return cli_fail_gate("the similarity is %.3f%%, less than %g%%", percent, least);
	return 0;
}
