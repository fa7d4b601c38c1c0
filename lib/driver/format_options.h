/* The options of the tools that write a file for a compiler. */
#ifndef DRIVER_FORMAT_OPTIONS_H
#define DRIVER_FORMAT_OPTIONS_H

#include "driver/cli.h"

enum {
	KEY_LLVM = FIRST_LONG_OPTION,
	KEY_FORMAT,
	KEY_SPARSE,
	KEY_MEMPROF_VERSION,
	KEY_MEMPROF_MINIMAL,
	KEY_MD5,
	KEY_COMPRESS,
	KEY_SIZE_LIMIT,
	KEY_MAX_TRACES,
	KEY_MAX_TRACE_LENGTH,
	AFTER_FORMAT_OPTIONS
};

/* Rows for a tool's table of options. */
#define OPTION_LLVM                                                                                \
	{ KEY_LLVM, "llvm", "N",                                                                   \
	  "write for LLVM N, from 9 to 23 (default: $PROF_LLVM, or the input's)" }
#define OPTION_SPARSE { KEY_SPARSE, "sparse", NULL, "leave out the functions that never ran" }
#define OPTION_MEMPROF_VERSION                                                                     \
	{ KEY_MEMPROF_VERSION, "memprof-version", "K",                                             \
	  "write heap data in this MemProf version, from 0 to 4" }
#define OPTION_MEMPROF_MINIMAL                                                                     \
	{ KEY_MEMPROF_MINIMAL, "memprof-minimal", NULL,                                            \
	  "write only the four heap fields that clang uses" }
#define OPTION_MAX_TRACES                                                                          \
	{ KEY_MAX_TRACES, "max-traces", "N", "keep at most N temporal traces (default: 100)" }
#define OPTION_MAX_TRACE_LENGTH                                                                    \
	{ KEY_MAX_TRACE_LENGTH, "max-trace-length", "N",                                           \
	  "cut each trace to N functions (default: 10000)" }

_Static_assert(NEWEST_RELEASE == 23 && NEWEST_MEMPROF == 4, "the help above names them");

void take_format_option(const struct cli *cli, int key, struct write_options *wanted);

/* After the last option: fill in what comes from the environment and the shared options. */
void finish_format_options(const struct cli *cli, struct write_options *wanted);

#endif
