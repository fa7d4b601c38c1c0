#include <inttypes.h>

#include "driver/cli.h"
#include "ops/scores.h"

enum { BY = FIRST_LONG_OPTION };

static const struct cli_option options[] = {
	{ BY, "by", "KEY", "total, lines or head; bytes or allocs; sum, max or entry" },
	{ 0 },
};

static const struct cli_tool tool = {
	.name = "prof-fold",
	.operands = "[INPUT ...]",
	.summary = "Print folded stacks for flame graph tools.",
	.options = options,
};

static int fold(struct cli *cli, struct profile *profile, void *wanted)
{
	enum measure measures[PARTS];

	if (choose_measures(profile, *(enum measure *)wanted, measures, &cli->report) < 0)
		return -1;
	struct scores stacks = score_stacks(profile, measures[0], cli->inputs.options.threads);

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

int main(int argc, char *argv[])
{
	struct cli *cli = cli_start(&tool, argc, argv);
	enum measure wanted = MEASURES;

	while (cli_option(cli) == BY)
		wanted = (enum measure)cli_choice(cli, measure_words, MEASURES);
	return cli_finish(cli, cli_open(cli) < 0 ? -1 : cli_merge(cli, fold, &wanted));
}
