#include "compat/commands.h"

static const struct llvm_option options[] = { { 0 } };

static int run(struct cli *cli, const struct llvm_arguments *arguments)
{
	(void)arguments;
	return report_fatal(&cli->report, "overlap is not written yet");
}

const struct llvm_command overlap_command = { "overlap", "BASE TEST", "", options, 2, 2, run };
