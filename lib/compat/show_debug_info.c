#include "compat/show_debug_info.h"

int show_debug_info(struct cli *cli, const char *path, bool yaml, bool with_symbols)
{
	(void)yaml;
	(void)with_symbols;
	return report_fatal(&cli->report, "%s: debug information cannot be shown", path);
}
