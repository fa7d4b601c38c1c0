/* A subcommand of llvm-profdata: a translation of its arguments onto the library. */
#ifndef COMPAT_COMMAND_H
#define COMPAT_COMMAND_H

#include "compat/arguments.h"
#include "driver/cli.h"

/* The release whose options and reports the commands follow. */
enum { IMITATED_RELEASE = 22 };

struct llvm_command {
	const char *name;
	const char *operands; /* for the usage line */
	const char *summary;
	const struct llvm_option *options;
	size_t least_operands, most_operands;
	/* The output is open. Returns 0, or -1 with a failure in cli->report. */
	int (*run)(struct cli *cli, const struct llvm_arguments *arguments);
};

/* Which family the user says that the inputs are of. */
enum profile_kind { KIND_INSTR, KIND_SAMPLE, KIND_MEMORY };

/* Make a file or directory an input. */
static inline int add_input(struct cli *cli, struct sources *sources, const char *path)
{
	return sources_add(sources, (struct source){ path, 1 }, &cli->report);
}

#endif
