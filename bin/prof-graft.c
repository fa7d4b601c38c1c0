#include "driver/cli.h"
#include "ops/graft.h"

static const struct cli_tool tool = {
	.name = "prof-graft",
	.operands = "OLD NEW",
	.summary = "Print the stale profile OLD, repaired from NEW, a short run of the new build.",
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
	return cli_finish(
		cli, graft(both, cli->inputs.options.threads, &cli->printer.sink, &cli->report));
}
