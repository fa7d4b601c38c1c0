#include "driver/format_options.h"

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

void take_format_option(const struct cli *cli, int key, struct write_options *wanted)
{
	switch (key) {
	case KEY_LLVM:
		wanted->release = (unsigned)cli_number(cli, OLDEST_RELEASE, NEWEST_RELEASE);
		break;
	case KEY_FORMAT:
		wanted->format = chosen_format(cli);
		break;
	case KEY_MEMPROF_VERSION:
		wanted->memprof_version = (int)cli_number(cli, 0, NEWEST_MEMPROF);
		break;
	case KEY_MEMPROF_MINIMAL:
		wanted->heap_schema = MIB_MAIN_FIELDS;
		wanted->needs_schema = true;
		break;
	case KEY_MD5:
		wanted->md5 = true;
		break;
	case KEY_COMPRESS:
		wanted->compress = true;
		break;
	case KEY_SPARSE:
		wanted->sparse = true;
		break;
	case KEY_SIZE_LIMIT:
		wanted->size_limit = cli_number(cli, 0, UINT64_MAX);
		break;
	case KEY_MAX_TRACES:
		wanted->most_traces = (size_t)min_u64(cli_number(cli, 0, UINT64_MAX), SIZE_MAX);
		break;
	case KEY_MAX_TRACE_LENGTH:
		wanted->longest_trace = (size_t)min_u64(cli_number(cli, 0, UINT64_MAX), SIZE_MAX);
		break;
	default:
		break;
	}
}

void finish_format_options(const struct cli *cli, struct write_options *wanted)
{
	if (!wanted->release)
		wanted->release = cli_release_from_environment();
	wanted->threads = cli->inputs.options.threads;
}
