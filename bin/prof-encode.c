#include "driver/format_options.h"
#include "format/write.h"
#include "ops/supplement.h"

enum { SUPPLEMENT = AFTER_FORMAT_OPTIONS, ALLOW_EMPTY };

static const struct cli_option options[] = {
	OPTION_LLVM,
	{ KEY_FORMAT, "format", "FORMAT",
	  "indexed, proftext, yaml; for samples extbinary, binary, sampletext, gcc" },
	OPTION_SPARSE,
	OPTION_MEMPROF_VERSION,
	OPTION_MEMPROF_MINIMAL,
	{ KEY_MD5, "md5", NULL, "write the hashes of sampled functions in place of their names" },
	{ KEY_COMPRESS, "compress", NULL, "compress the sections of a sample profile" },
	{ KEY_SIZE_LIMIT, "size-limit", "BYTES",
	  "leave out the coldest sampled functions until the file fits" },
	OPTION_MAX_TRACES,
	OPTION_MAX_TRACE_LENGTH,
	{ SUPPLEMENT, "supplement", "SAMPLES",
	  "raise the counts of cold functions that this sample profile saw run" },
	{ ALLOW_EMPTY, "allow-empty", NULL, "write a profile even if there are no records" },
	{ 0 },
};

static const struct cli_tool tool = {
	.name = "prof-encode",
	.operands = "[INPUT ...]",
	.summary = "Merge profiles, and write a file for a compiler, such as a .profdata.",
	.options = options,
};

struct job {
	struct write_options wanted;
	const char *supplement; /* a path, or null */
};

static int write_merged(struct cli *cli, struct profile *profile, void *context)
{
	const struct supplementing how = DEFAULT_SUPPLEMENTING;
	const struct job *job = context;
	const struct profile *samples =
		job->supplement ? cli_merge_aside(cli, job->supplement) : NULL;

	if (job->supplement && (!samples || supplement(profile, samples, &how, &cli->report) < 0))
		return -1;
	profile_note_partly_cold(profile, &cli->report);
	return write_profile(profile, &job->wanted, &cli->output, &cli->report);
}

int main(int argc, char *argv[])
{
	struct cli *cli = cli_start(&tool, argc, argv);
	struct job job = { .wanted = DEFAULT_WRITE_OPTIONS };

	cli->encodes = true;
	for (int key; (key = cli_option(cli)) != -1;) {
		if (key == ALLOW_EMPTY)
			job.wanted.allow_empty = true;
		else if (key != SUPPLEMENT)
			take_format_option(cli, key, &job.wanted);
		else if (job.supplement)
			cli_usage_error(
				"--supplement can be given only once; it takes a directory too");
		else
			job.supplement = cli_file(cli);
	}
	finish_format_options(cli, &job.wanted);
	if (cli_open(cli) < 0 || cli_check_format(cli, job.wanted.format) < 0)
		return cli_finish(cli, -1);
	return cli_finish(cli, cli_merge(cli, write_merged, &job));
}
