#include "compat/commands.h"

static const struct llvm_option options[] = { { 0 } };

static int run(struct cli *cli, const struct llvm_arguments *arguments)
{
	(void)arguments;
	return report_fatal(&cli->report, "order is not written yet");
}

const struct llvm_command order_command = { "order", "FILE", "", options, 1, 1, run };
