#include "compat/overlap/overlap.h"

#include "compat/commands.h"

enum { SIMILARITY_SCALE = 1000000 };

static struct {
	int kind;
	bool cs;
	const char *function;
	struct given_number value_cutoff, similarity_cutoff;
} given;

static const struct llvm_option options[] = {
	{ "instr", NULL, "the profiles hold counters (the default)", .choice = &given.kind,
	  .chosen = KIND_INSTR },
	{ "sample", NULL, "the profiles hold samples", .choice = &given.kind,
	  .chosen = KIND_SAMPLE },
	{ "cs", NULL, "take the totals of the context-sensitive counters", .flag = &given.cs },
	{ "function", "TEXT", "details for functions with this in their name",
	  .text = &given.function },
	{ "value-cutoff", "N", "details for functions with a count of N or more in TEST",
	  .number = &given.value_cutoff },
	{ "similarity-cutoff", "N", "details for sampled functions less similar than N millionths",
	  .number = &given.similarity_cutoff },
	{ 0 },
};

static int run(struct cli *cli, const struct llvm_arguments *arguments)
{
	struct overlap_request request = {
		.paths = { arguments->operands.items[BASE], arguments->operands.items[TEST] },
		.cs = given.cs,
		.function = given.function,
		.value_cutoff = given.value_cutoff.given ? given.value_cutoff.value : UINT64_MAX,
		.similarity_cutoff =
			(double)given.similarity_cutoff.value / (double)SIMILARITY_SCALE,
	};

	return given.kind == KIND_SAMPLE ? overlap_samples(cli, &request)
					 : overlap_counters(cli, &request);
}

const struct llvm_command overlap_command = {
	"overlap", "BASE TEST", "Say how alike two profiles are.", options, SIDES, SIDES, run
};
