/* A tool, and the state of its run. */
#ifndef DRIVER_TOOL_H
#define DRIVER_TOOL_H

#include "base/output.h"
#include "driver/path_list.h"
#include "driver/read.h"
#include "lines/print.h"
#include "model/demangle.h"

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
	bool takes_pair; /* its operands are A B, each a file or a directory */
	bool collects; /* it consumes the files of directories, and has no other inputs or output */
	bool covers;   /* it reads its programs itself, and their symbols name nothing */
	bool writes_lines; /* so that it must end them with an error line if it fails */
	bool demangles;    /* it offers -C and --short-names */
};

struct cli {
	const struct cli_tool *tool;
	struct inputs inputs;
	struct sources second; /* of a pair */
	glob_list include;
	enum list_form list_form;
	struct output output;
	struct line_printer printer; /* to the output */
	struct report report;
	const char *argument; /* of the latest option */
	bool encodes;         /* the output is one of LLVM's formats, which another tool may read */
	bool strict;          /* the next warning ends the run */
	/* If not null, it puts each message in the terms of a tool that has other options. */
	void (*reword)(struct buffer *out, const char *message);
	struct demangler demangler; /* in the style that the options ask for */
};

#endif
