#include "driver/cli.h"
#include "profile/grouped.h"

enum { SORTED = FIRST_LONG_OPTION, SUM_HEAP };

static const struct cli_option options[] = {
	{ SORTED, "sorted", NULL, "the input is grouped by name: hold one function at a time" },
	{ SUM_HEAP, "sum-heap", NULL, "add up heap contexts that have equal stacks" },
	{ 0 },
};

static const struct cli_tool tool = {
	.name = "prof-merge",
	.operands = "[INPUT ...]",
	.summary = "Merge profiles, and print the sum as text, one record per line.",
	.options = options,
	.writes_lines = true,
};

static int print_merged(struct cli *cli, struct profile *profile, void *context)
{
	(void)context;
	profile_note_partly_cold(profile, &cli->report);
	return cli_print_profile(cli, profile);
}

static int merge_groups(struct cli *cli)
{
	struct grouped_merge merge =
		grouped_merge(cli->inputs.options.sums_heap, &cli->printer.sink);
	int status = stream_inputs(&cli->inputs, &merge.sink, &cli->report);

	if (status == 0)
		status = grouped_finish(&merge, &cli->report);
	if (status == 0)
		note_partly_cold(merge.partly_cold, cli->inputs.options.sums_heap, &cli->report);
	grouped_free(&merge);
	return status;
}

int main(int argc, char *argv[])
{
	struct cli *cli = cli_start(&tool, argc, argv);
	bool sorted = false;

	for (int key; (key = cli_option(cli)) != -1;) {
		sorted |= key == SORTED;
		cli->inputs.options.sums_heap |= key == SUM_HEAP;
	}
	int status = cli_open(cli);

	if (status == 0)
		status = sorted ? merge_groups(cli) : cli_merge(cli, print_merged, NULL);
	return cli_finish(cli, status);
}
