#include <unistd.h>

#include "cli/cli.h"
#include "io/write.h"

enum { LLVM = FIRST_LONG_OPTION, FORMAT, SPARSE, MEMPROF_VERSION, MD5, COMPRESS, ALLOW_EMPTY };

static const struct cli_option options[] = {
	{ LLVM, "llvm", "N",
	  "write for LLVM N, from 9 to 23 (default: $PROF_LLVM, or the input's)" },
	{ FORMAT, "format", "FORMAT",
	  "indexed, proftext, yaml; for samples extbinary, binary, sampletext" },
	{ SPARSE, "sparse", NULL, "leave out the functions that never ran" },
	{ MEMPROF_VERSION, "memprof-version", "K",
	  "write heap records in this version, from 0 to 4" },
	{ MD5, "md5", NULL, "write the hashes of sampled functions in place of their names" },
	{ COMPRESS, "compress", NULL, "compress the sections of a sample profile" },
	{ ALLOW_EMPTY, "allow-empty", NULL, "write a profile even if there are no records" },
	{ 0 },
};

static const struct cli_tool tool = {
	.name = "prof-encode",
	.operands = "[INPUT ...]",
	.summary = "Add the inputs up, and write a file for a compiler.",
	.options = options,
};

static void take_option(struct cli *cli, int key, struct write_options *wanted)
{
	switch (key) {
	case LLVM:
		wanted->release = (unsigned)cli_number(cli, OLDEST_RELEASE, NEWEST_RELEASE);
		break;
	case FORMAT:
		wanted->encoding = (enum encoding)cli_choice(cli, encoding_words, ENCODINGS);
		break;
	case MEMPROF_VERSION:
		wanted->memprof_version = (int)cli_number(cli, 0, NEWEST_MEMPROF);
		break;
	case MD5:
		wanted->md5 = true;
		break;
	case COMPRESS:
		wanted->compress = true;
		break;
	case SPARSE:
		wanted->sparse = true;
		break;
	default:
		wanted->allow_empty = true;
	}
}

static int write_merged(struct cli *cli, struct profile *profile, void *wanted)
{
	return write_profile(profile, wanted, &cli->output, &cli->report);
}

static int encode(struct cli *cli, struct write_options *wanted)
{
	if (!encoding_is_text(wanted->encoding) && isatty(cli->output.fd))
		return report_fatal(&cli->report,
				    "will not write a binary profile to a terminal; use -o FILE");
	return cli_merge(cli, write_merged, wanted);
}

int main(int argc, char *argv[])
{
	struct cli *cli = cli_start(&tool, argc, argv);
	struct write_options wanted = { .memprof_version = NO_MEMPROF };

	for (int key; (key = cli_option(cli)) != -1;)
		take_option(cli, key, &wanted);
	if (!wanted.release)
		wanted.release = cli_release_from_environment();
	wanted.threads = cli->inputs.options.threads;
	return cli_finish(cli, cli_open(cli) < 0 ? -1 : encode(cli, &wanted));
}
