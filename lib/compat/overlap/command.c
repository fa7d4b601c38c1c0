#include "compat/overlap/command.h"

#include "compat/overlap/counters.h"
#include "compat/overlap/samples.h"

enum { SIMILARITY_SCALE = 1000000 };

static struct overlap_request request = { .value_cutoff = UINT64_MAX };
static int kind = KIND_INSTR;
static uint64_t similarity_cutoff;

static const struct llvm_option options[] = {
	{ "instr", NULL, "the profiles hold counters (the default)", .choice = &kind,
	  .chosen = KIND_INSTR },
	{ "sample", NULL, "the profiles hold samples", .choice = &kind, .chosen = KIND_SAMPLE },
	{ "cs", NULL, "take the totals of the context-sensitive counters", .flag = &request.cs },
	{ "function", "TEXT", "details for functions with this in their name",
	  .text = &request.function },
	{ "value-cutoff", "N", "details for functions with a count of N or more in TEST",
	  .number = &request.value_cutoff },
	{ "similarity-cutoff", "N", "details for sampled functions less similar than N millionths",
	  .number = &similarity_cutoff },
	{ 0 },
};

static int run(struct cli *cli, const struct llvm_arguments *arguments)
{
	request.paths[BASE] = arguments->operands.items[0];
	request.paths[TEST] = arguments->operands.items[1];
	request.similarity_cutoff = (double)similarity_cutoff / (double)SIMILARITY_SCALE;
	return kind == KIND_SAMPLE ? overlap_samples(cli, &request)
				   : overlap_counters(cli, &request);
}

const struct llvm_command overlap_command = {
	"overlap", "BASE TEST", "Say how alike two profiles are.", options, SIDES, SIDES, run
};
