#include "driver/cli.h"
#include "ops/scale.h"

enum { TOTAL = FIRST_LONG_OPTION };

static const struct cli_option options[] = {
	{ TOTAL, "total", "N", "in place of FACTOR: make the counts add up to N" },
	{ 0 },
};

static const struct cli_tool tool = {
	.name = "prof-scale",
	.operands = "FACTOR [INPUT ...]",
	.summary = "Multiply counts exactly by FACTOR, such as 3, 0.5 or 1/3.",
	.options = options,
	.writes_lines = true,
};

static int normalise(struct cli *cli, struct profile *profile, void *total)
{
	return scale_to_total(profile, *(uint64_t *)total, cli->inputs.options.threads,
			      &cli->printer.sink, &cli->report);
}

static int multiply(struct cli *cli)
{
	const char *factor = cli_operand("FACTOR or --total N");
	struct scaler scaling = scaler((struct fraction){ 1, 1 }, &cli->printer.sink);

	if (!parse_fraction(bytes_of_string(factor), &scaling.scale.factor))
		cli_usage_error("expected a factor such as 3, 0.5 or 1/3, found \"%s\"", factor);
	int status =
		cli_open(cli) < 0 ? -1 : stream_inputs(&cli->inputs, &scaling.sink, &cli->report);

	arena_free(&scaling.scratch);
	return status;
}

int main(int argc, char *argv[])
{
	struct cli *cli = cli_start(&tool, argc, argv);
	bool has_total = false;
	uint64_t total = 0;

	for (; cli_option(cli) == TOTAL; has_total = true)
		total = cli_number(cli, 0, UINT64_MAX);
	if (!has_total)
		return cli_finish(cli, multiply(cli));
	return cli_finish(cli, cli_open(cli) < 0 ? -1 : cli_merge(cli, normalise, &total));
}
