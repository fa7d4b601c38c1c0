/*
 * What all the tools share: options, messages and the way they end. A tool calls cli_start,
 * takes its own options from cli_option, calls cli_open, does its job, and returns cli_finish.
 */
#ifndef DRIVER_CLI_H
#define DRIVER_CLI_H

#include "driver/merge.h"
#include "driver/messages.h"
#include "driver/options.h"
#include "format/write.h"

#define PROFPIPE_VERSION "0.1"

enum { MOST_THREADS = 1024 };

struct cli *cli_start(const struct cli_tool *tool, int argc, char *argv[]);

/* The key of the tool's next option, or -1 after the last. Shared ones are dealt with here. */
int cli_option(struct cli *cli);

/* The LLVM release that $PROF_LLVM names, or 0. */
unsigned cli_release_from_environment(void);

/* Open the output and find the inputs. */
int cli_open(struct cli *cli);
/* Instead, for a tool that reads its own arguments and adds the inputs itself. */
int cli_open_output(struct cli *cli, const char *path);
/* Fails if the format is binary, as the default (null) is, and the open output a terminal. */
int cli_check_format(struct cli *cli, const struct format *format);

/* Put the output in place if `status` is 0, else report the failure. Returns the exit status. */
int cli_finish(struct cli *cli, int status);

#endif
