#include "driver/cli.h"

static const struct cli_tool tool = {
	.name = "prof-decode",
	.operands = "[INPUT ...]",
	.summary = "Print each profile as text, one record per line, without merging.",
	.writes_lines = true,
};

int main(int argc, char *argv[])
{
	struct cli *cli = cli_start(&tool, argc, argv);

	cli_option(cli);
	int status = cli_open(cli);

	if (status == 0)
		status = stream_inputs(&cli->inputs, &cli->printer.sink, &cli->report);
	return cli_finish(cli, status);
}
