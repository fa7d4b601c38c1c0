#include "driver/cli.h"
#include "ops/order.h"

static const struct cli_tool tool = {
	.name = "prof-order",
	.operands = "[INPUT ...]",
	.summary = "Print a linker order file from temporal traces.",
};

static int print_order(struct cli *cli, struct profile *profile, void *unused)
{
	struct order_request request = { .traces = profile_runs(profile)->traces.items,
					 .trace_count = profile_runs(profile)->traces.count,
					 .names = profile_names(profile),
					 .by_symbol = true,
					 .threads = cli->inputs.options.threads };

	(void)unused;
	if (request.trace_count == 0)
		return report_fatal(&cli->report, "the input has no traces: " HOW_TO_TRACE);
	struct order order = order_functions(&request, &cli->report);
	size_t length = order_length(&order);

	for (size_t position = 0; position < length; position++) {
		put_shown(&cli->output.buffer, order_name(&order, position));
		put_byte(&cli->output.buffer, '\n');
		output_drain(&cli->output);
	}
	order_free(&order);
	return length ? 0 : report_fatal(&cli->report, "the traces name no function");
}

int main(int argc, char *argv[])
{
	struct cli *cli = cli_start(&tool, argc, argv);

	cli_option(cli);
	return cli_finish(cli, cli_open(cli) < 0 ? -1 : cli_merge(cli, print_order, NULL));
}
