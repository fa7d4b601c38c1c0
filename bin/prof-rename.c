#include "driver/cli.h"
#include "ops/rename.h"

enum { PREFIX = FIRST_LONG_OPTION, MAP, RESOLVE };

static const struct cli_option options[] = {
	{ PREFIX, "prefix", "OLD=NEW", "replace OLD at the start of names" },
	{ 's', NULL, "s/ERE/TEXT/", "substitute in names, as sed -E does" },
	{ MAP, "map", "FILE", "rename as FILE says, with OLD NEW on each line" },
	{ RESOLVE, "resolve", "FILE",
	  "turn hashes into the names in FILE, which may be nm's output" },
	{ 0 },
};

static const struct cli_tool tool = {
	.name = "prof-rename",
	.operands = "[INPUT ...]",
	.summary = "Change names wherever they occur.",
	.options = options,
	.writes_lines = true,
};

/* A file that cannot be read leaves its failure for cli_open to find. */
static void take_option(struct cli *cli, int key, struct renamer *renamer)
{
	struct report usage = { 0 };

	if (key == MAP || key == RESOLVE)
		renamer_add(renamer, key == MAP ? RULE_MAP : RULE_RESOLVE, cli_file(cli),
			    &cli->report);
	else if (renamer_add(renamer, key == PREFIX ? RULE_PREFIX : RULE_SUBSTITUTE, cli->argument,
			     &usage) < 0)
		cli_usage_error("%s", usage.message);
}

int main(int argc, char *argv[])
{
	struct cli *cli = cli_start(&tool, argc, argv);
	struct renamer renamer = renamer_for(&cli->printer.sink);

	for (int key; (key = cli_option(cli)) != -1;)
		take_option(cli, key, &renamer);
	if (renamer.rules.count == 0)
		cli_usage_error("expected --prefix, -s, --map or --resolve");
	int status = cli_open(cli);

	if (status == 0)
		status = stream_inputs(&cli->inputs, &renamer.sink, &cli->report);
	if (status == 0)
		renamer_finish(&renamer, WARNING_PLAIN, &cli->report);
	renamer_free(&renamer);
	return cli_finish(cli, status);
}
