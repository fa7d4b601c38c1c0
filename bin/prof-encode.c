#include "driver/cli.h"
#include "format/write.h"
#include "ops/supplement.h"

enum {
	LLVM = FIRST_LONG_OPTION,
	FORMAT,
	SPARSE,
	MEMPROF_VERSION,
	MD5,
	COMPRESS,
	SIZE_LIMIT,
	MAX_TRACES,
	MAX_TRACE_LENGTH,
	SUPPLEMENT,
	ALLOW_EMPTY
};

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
	{ SIZE_LIMIT, "size-limit", "BYTES",
	  "leave out the coldest sampled functions until the file fits" },
	{ MAX_TRACES, "max-traces", "N", "keep at most N temporal traces (default: 100)" },
	{ MAX_TRACE_LENGTH, "max-trace-length", "N",
	  "cut each trace to N functions (default: 10000)" },
	{ SUPPLEMENT, "supplement", "SAMPLES",
	  "warm the cold functions that this sample profile saw running" },
	{ ALLOW_EMPTY, "allow-empty", NULL, "write a profile even if there are no records" },
	{ 0 },
};

_Static_assert(NEWEST_RELEASE == 23 && NEWEST_MEMPROF == 4, "the help above names them");

static const struct cli_tool tool = {
	.name = "prof-encode",
	.operands = "[INPUT ...]",
	.summary = "Add the inputs up, and write a file for a compiler.",
	.options = options,
};

struct job {
	struct write_options wanted;
	const char *supplement; /* a path, or null */
};

static const struct format *chosen_format(const struct cli *cli)
{
	const char *words[FORMATS];
	int count = 0;

	for (int i = 0; i < FORMATS; i++) {
		words[i] = formats[i]->write ? formats[i]->name : NULL;
		count = words[i] ? i + 1 : count;
	}
	return formats[cli_choice(cli, words, count)];
}

static void take_option(struct cli *cli, int key, struct write_options *wanted)
{
	switch (key) {
	case LLVM:
		wanted->release = (unsigned)cli_number(cli, OLDEST_RELEASE, NEWEST_RELEASE);
		break;
	case FORMAT:
		wanted->format = chosen_format(cli);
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
	case SIZE_LIMIT:
		wanted->size_limit = cli_number(cli, 0, UINT64_MAX);
		break;
	case MAX_TRACES:
		wanted->most_traces = (size_t)min_u64(cli_number(cli, 0, UINT64_MAX), SIZE_MAX);
		break;
	case MAX_TRACE_LENGTH:
		wanted->longest_trace = (size_t)min_u64(cli_number(cli, 0, UINT64_MAX), SIZE_MAX);
		break;
	default:
		wanted->allow_empty = true;
	}
}

static int write_merged(struct cli *cli, struct profile *profile, void *context)
{
	const struct supplementing how = DEFAULT_SUPPLEMENTING;
	const struct job *job = context;
	const struct profile *samples =
		job->supplement ? cli_merge_aside(cli, job->supplement) : NULL;

	if (job->supplement && (!samples || supplement(profile, samples, &how, &cli->report) < 0))
		return -1;
	return write_profile(profile, &job->wanted, &cli->output, &cli->report);
}

int main(int argc, char *argv[])
{
	struct cli *cli = cli_start(&tool, argc, argv);
	struct job job = { .wanted = DEFAULT_WRITE_OPTIONS };

	cli->encodes = true;
	for (int key; (key = cli_option(cli)) != -1;) {
		if (key != SUPPLEMENT)
			take_option(cli, key, &job.wanted);
		else if (job.supplement)
			cli_usage_error(
				"--supplement can be given only once; it takes a directory too");
		else
			job.supplement = cli_file(cli);
	}
	if (!job.wanted.release)
		job.wanted.release = cli_release_from_environment();
	job.wanted.threads = cli->inputs.options.threads;
	if (cli_open(cli) < 0 || cli_check_format(cli, job.wanted.format) < 0)
		return cli_finish(cli, -1);
	return cli_finish(cli, cli_merge(cli, write_merged, &job));
}
