/* Reading the command line: options, their arguments and operands, whatever they mean. */
#ifndef DRIVER_OPTIONS_H
#define DRIVER_OPTIONS_H

#include "driver/tool.h"

/* A tool numbers the options that have no letter from here. */
enum { FIRST_LONG_OPTION = 256 };

/* Add every option, in the order of the help, and then start. The options are borrowed. */
void options_add(const struct cli_option *option);
void options_start(const char *tool, int argc, char *argv[]);

/* The key of the next option, with cli->argument set, or -1 after the last. */
int options_next(struct cli *cli);
/* A line for each option. */
void options_put_help(struct buffer *out);

/* The latest option's argument. A bad one is wrong usage. */
uint64_t cli_number(const struct cli *cli, uint64_t least, uint64_t most);
struct fraction cli_percentage(const struct cli *cli);
int cli_choice(const struct cli *cli, const char *const *words, int count);
/* The path of a file to read. If it is "-", nothing else may take standard input. */
const char *cli_file(const struct cli *cli);
noreturn void cli_bad_argument(const struct cli *cli, const char *wanted);

/* It is wrong usage if one of these is standard input, and so is a file from cli_file. */
void options_claim_standard_input(const struct sources *sources);

/* After the options: take an operand that is no input. */
const char *cli_operand(const char *what);
/* Likewise, or null after the last. */
const char *cli_next_operand(void);

#endif
