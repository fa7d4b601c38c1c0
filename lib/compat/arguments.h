/* LLVM's way with a command line: one dash or two, = or a space, -flag=false, @FILE. */
#ifndef COMPAT_ARGUMENTS_H
#define COMPAT_ARGUMENTS_H

#include "base/arena.h"
#include "base/number.h"
#include "base/report.h"

typedef ARRAY(const char *) word_list;

/* A number of which it matters whether it was given. */
struct given_number {
	uint64_t value;
	bool given;
};

/* An option sets the one target that is not null. Tables end with a zeroed one. */
struct llvm_option {
	const char *name;
	const char *argument; /* its name in the help; null for a flag */
	const char *help;     /* null for an option that LLVM does not list either */
	const char *alias;

	bool *flag;
	struct given_number *number;
	struct fraction *ratio;
	const char **text;
	word_list *list;
	int *choice; /* gets the position of the argument among `words`, or else `chosen` */
	const char *const *words; /* ends with null */
	int chosen;
	const char *refusal; /* why it is not supported */
};

struct llvm_arguments {
	word_list operands;
	const char *output; /* every command has -o; null if it was not given */
	bool wants_help;
	struct arena words; /* those from files */
};

/* The targets then point into `argv` and `parsed`. Always free that. */
int parse_llvm_arguments(const struct llvm_option *options, char *const *argv,
			 struct llvm_arguments *parsed, struct report *report);
void llvm_arguments_free(struct llvm_arguments *parsed);

void put_llvm_options(struct buffer *out, const struct llvm_option *options);

#endif
