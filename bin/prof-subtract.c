#include "driver/cli.h"
#include "ops/subtract.h"

static const struct cli_tool tool = {
	.name = "prof-subtract",
	.operands = "A B",
	.summary = "Subtract the counts of B from those of A, stopping at zero.",
	.takes_pair = true,
	.writes_lines = true,
};

int main(int argc, char *argv[])
{
	struct cli *cli = cli_start(&tool, argc, argv);
	const struct profile *both[2];

	cli_option(cli);
	if (cli_open(cli) < 0 || cli_merge_pair(cli, both) < 0)
		return cli_finish(cli, -1);
	return cli_finish(cli, subtract(both[0], both[1], cli->inputs.options.threads,
					&cli->printer.sink, &cli->report));
}
