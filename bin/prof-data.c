#include "compat/commands.h"

static const struct cli_tool tool = {
	.name = "prof-data",
	.operands = "COMMAND [OPTION ...] [FILE ...]",
	.summary = "Take the place of llvm-profdata in a build.",
};

int main(int argc, char *argv[])
{
	return run_llvm_command(cli_start(&tool, argc, argv), argv);
}
