#include "compat/commands.h"

static const struct llvm_option options[] = { { 0 } };

static int run(struct cli *cli, const struct llvm_arguments *arguments)
{
	(void)arguments;
	return report_fatal(&cli->report, "show is not written yet");
}

const struct llvm_command show_command = { "show", "FILE", "", options, 0, 1, run };
