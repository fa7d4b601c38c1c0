/*
 * What all the tools share: options, messages and the way they end. A tool calls cli_start,
 * takes its own options from cli_option, calls cli_open, does its job, and returns cli_finish.
 */
#ifndef DRIVER_CLI_H
#define DRIVER_CLI_H

#include <stdnoreturn.h>

#include "base/output.h"
#include "driver/read.h"
#include "format/write.h"
#include "lines/print.h"

#define PROFPIPE_VERSION "0.1"

/* A tool numbers the options that have no letter from here. */
enum { FIRST_LONG_OPTION = 256 };

enum { MOST_THREADS = 1024 };

/* Tables of these end with a zeroed one. */
struct cli_option {
	int key;
	const char *name;     /* null for an option that is only a letter */
	const char *argument; /* its name in the help, or null */
	const char *help;
};

struct cli_tool {
	const char *name;
	const char *operands; /* for the usage line */
	const char *summary;
	const struct cli_option *options;
	bool takes_pair;   /* its operands are A B, each a file or a directory */
	bool writes_lines; /* so that it must end them with an error line if it fails */
};

struct cli {
	const struct cli_tool *tool;
	struct inputs inputs;
	struct sources second; /* of a pair */
	struct output output;
	struct line_printer printer; /* to the output */
	struct report report;
	const char *argument; /* of the latest option */
	bool strict;          /* the next warning ends the run */
};

struct cli *cli_start(const struct cli_tool *tool, int argc, char *argv[]);

/* The key of the tool's next option, or -1 after the last. Shared ones are dealt with here. */
int cli_option(struct cli *cli);

/* The latest option's argument. A bad one is wrong usage. */
uint64_t cli_number(const struct cli *cli, uint64_t least, uint64_t most);
struct fraction cli_percentage(const struct cli *cli);
int cli_choice(const struct cli *cli, const char *const *words, int count);
/* The path of a file to read. If it is "-", nothing else may take standard input. */
const char *cli_file(const struct cli *cli);

/* The LLVM release that $PROF_LLVM names, or 0. */
unsigned cli_release_from_environment(void);

/* After the options: take an operand that is no input. */
const char *cli_operand(const char *what);

/* Open the output and find the inputs. */
int cli_open(struct cli *cli);
/* In its place, for a tool that reads its own arguments and adds the inputs itself. */
int cli_open_output(struct cli *cli, const char *path);
/* Fails if the format is binary, as the default (null) is, and the open output a terminal. */
int cli_check_format(struct cli *cli, const struct format *format);

/* Add all inputs up, and pass the finished profile to `use`. */
int cli_merge(struct cli *cli, int (*use)(struct cli *, struct profile *, void *context),
	      void *context);
/* Likewise for each of a pair, which must be of kinds that mix. */
int cli_merge_pair(struct cli *cli, const struct profile *both[2]);
/* Read one more file or directory into a profile of its own. Null after a failure. */
const struct profile *cli_merge_aside(struct cli *cli, const char *path);
int cli_print_profile(struct cli *cli, const struct profile *profile);

/* Put the output in place if `status` is 0, else report the failure. Returns the exit status. */
int cli_finish(struct cli *cli, int status);

/* After cli_finish: say why the job, though done, counts as failed. Returns the exit status. */
int cli_fail_gate(const char *format, ...) PRINTF_LIKE(1);

/* Wrong usage: exits with status 2. */
noreturn void cli_usage_error(const char *format, ...) PRINTF_LIKE(1);

#endif
