#include "compat/commands.h"

static const struct llvm_option options[] = { { 0 } };

static int run(struct cli *cli, const struct llvm_arguments *arguments)
{
	(void)arguments;
	return report_fatal(&cli->report, "merge is not written yet");
}

const struct llvm_command merge_command = { "merge", "[INPUT ...]", "", options, 0, SIZE_MAX, run };
