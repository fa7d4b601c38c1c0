#include "base/list.h"

int read_list(const char *path, int (*take)(struct input *in, const char *entry, void *context),
	      void *context, struct report *report)
{
	struct input in = { 0 };
	struct buffer entry = { 0 };
	struct bytes line;

	if (input_open(&in, path, report) < 0)
		return -1;
	in.newline_optional = true;
	int status = input_read_all(&in) < 0 ? -1 : refuse_wrapped_input(&in);

	while (status == 0 && input_line(&in, &line) > 0) {
		line = trim_blanks(line);
		entry.len = 0;
		put_bytes(&entry, line);
		if (memchr(line.data, 0, line.len))
			status = damage_in_line(&in, NUL_IN_LIST);
		else if (memchr(line.data, '\r', line.len))
			status = damage_in_line(&in, CARRIAGE_RETURN_IN_LINE);
		else if (line.len && line.data[0] != '#')
			status = take(&in, buffer_string(&entry), context);
	}
	buffer_free(&entry);
	input_close(&in);
	input_free(&in);
	return status;
}
