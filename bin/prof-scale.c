#include "driver/cli.h"
#include "ops/scale.h"

enum { TOTAL = FIRST_LONG_OPTION, EACH };

static const struct cli_option options[] = {
	{ TOTAL, "total", "N", "in place of FACTOR: make the counts add up to N" },
	{ EACH, "each", NULL,
	  "with --total: scale each input to N times its -w weight, to mix workloads" },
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
	return scale_to_total(profile, NULL, *(uint64_t *)total, cli->inputs.options.threads,
			      &cli->printer.sink, &cli->report);
}

static int normalise_operand(const struct profile *alone, struct source operand, struct sink *sum,
			     void *total, struct report *report)
{
	uint64_t share;

	if (__builtin_mul_overflow(*(uint64_t *)total, operand.weight, &share))
		return report_fatal(report, "%s: its weight times the total exceeds 64 bits",
				    operand.path);
	return scale_to_total(alone, operand.path, share, 1, sum, report);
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
	bool each = false;
	uint64_t total = 0;

	for (int key; (key = cli_option(cli)) != -1;) {
		if (key == TOTAL)
			total = cli_number(cli, 0, UINT64_MAX);
		has_total |= key == TOTAL;
		each |= key == EACH;
	}
	if (each && !has_total)
		cli_usage_error("--each needs --total");
	if (!has_total)
		return cli_finish(cli, multiply(cli));
	if (cli_open(cli) < 0)
		return cli_finish(cli, -1);
	return cli_finish(cli, each ? cli_print_operands(cli, normalise_operand, &total)
				    : cli_merge(cli, normalise, &total));
}
