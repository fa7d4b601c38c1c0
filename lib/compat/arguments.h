/* LLVM's way with a command line: one dash or two, = or a space, -flag=false, @FILE. */
#ifndef COMPAT_ARGUMENTS_H
#define COMPAT_ARGUMENTS_H

#include "base/arena.h"
#include "base/number.h"
#include "base/report.h"

typedef ARRAY(const char *) word_list;

/* A word that an option takes, and what it stands for. Tables end with a zeroed one. */
struct llvm_choice {
	const char *word;
	int value;
};

/* An option sets the one target, from `flag` to `choice`, that is not null. Tables end with a zeroed one. */
struct llvm_option {
	const char *name;
	const char *argument; /* its name in the help; null for a flag */
	const char *help;     /* null for an option that LLVM does not list either */
	const char *alias;

	bool *flag;
	uint64_t *number;
	struct fraction *ratio;
	const char **text;
	word_list *list;
	int *choice;

	const struct llvm_choice *words; /* for a choice that takes an argument */
	int chosen;                      /* for a choice that takes none */
	bool *given;                     /* if not null, set when the option occurs */
	const char *refusal;             /* why it is not supported */
};

struct llvm_arguments {
	word_list operands;
	const char *output; /* every command has -o; null if it was not given */
	bool wants_help, wants_version;
	struct arena words; /* holds the words that came from an @FILE */
};

/* Texts point into `argv` or `parsed`. Free `parsed` even after a failure. */
int parse_llvm_arguments(const struct llvm_option *options,
			 const struct llvm_option *global_options, char *const *argv,
			 struct llvm_arguments *parsed, struct report *report);
void llvm_arguments_free(struct llvm_arguments *parsed);

void put_llvm_options(struct buffer *out, const struct llvm_option *options,
		      const struct llvm_option *global_options);

#endif
