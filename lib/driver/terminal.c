#include "driver/terminal.h"

#include <langinfo.h>
#include <locale.h>

#include "base/number.h"
#include "base/system.h"

struct terminal terminal_of(int fd)
{
	const char *no_colour = getenv("NO_COLOR");
	const char *type = getenv("TERM");

	return (struct terminal){
		.width = system_terminal_width(fd),
		.colour = !(no_colour && *no_colour) && !(type && strcmp(type, "dumb") == 0),
		.unicode = setlocale(LC_CTYPE, "") && strcmp(nl_langinfo(CODESET), "UTF-8") == 0,
	};
}

void put_bar(struct buffer *out, const struct terminal *terminal, double length)
{
	static const char *const eighths[] = { " ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█" };
	size_t left = (size_t)(length * (BAR_WIDTH * 8));
	bool coloured = terminal->colour && left;

	put_string(out, coloured ? "\033[36m" : "");
	for (size_t i = 0; i <= BAR_WIDTH; i++, left -= min_u64(left, 8))
		put_string(out, terminal->unicode ? eighths[min_u64(left, 8)]
				: left >= 4       ? "#"
						  : " ");
	put_string(out, coloured ? "\033[0m" : "");
}
