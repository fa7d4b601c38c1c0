#include "collect/collect.h"
#include "driver/format_options.h"

static const struct cli_option options[] = {
	OPTION_LLVM,
	{ KEY_FORMAT, "format", "indexed", "the only format of a total" },
	OPTION_SPARSE,
	OPTION_MEMPROF_VERSION,
	OPTION_MEMPROF_MINIMAL,
	OPTION_MAX_TRACES,
	OPTION_MAX_TRACE_LENGTH,
	{ 0 },
};

static const struct cli_tool tool = {
	.name = "prof-collect",
	.operands = "TOTAL DIR ...",
	.summary =
		"Add the finished runs below each DIR to the indexed file TOTAL, and delete them.",
	.options = options,
	.collects = true,
};

static const char *named_file(const char *operand)
{
	if (!operand[0] || is_standard_input(operand))
		cli_usage_error("expected a path, found \"%s\"", operand);
	return operand;
}

int main(int argc, char *argv[])
{
	struct cli *cli = cli_start(&tool, argc, argv);
	struct collection job = { .wanted = DEFAULT_WRITE_OPTIONS };

	for (int key; (key = cli_option(cli)) != -1;) {
		if (key == KEY_FORMAT)
			cli_choice(cli, &indexed_format.name, 1);
		else
			take_format_option(cli, key, &job.wanted);
	}
	finish_format_options(cli, &job.wanted);
	job.wanted.allow_empty = true;
	job.total = named_file(cli_operand("a total and a directory"));
	for (const char *path = cli_operand("a directory"); path; path = cli_next_operand())
		ARRAY_PUSH(job.directories, named_file(path));
	int status = collect(cli, &job);

	free((void *)job.directories.items);
	return cli_finish(cli, status);
}
