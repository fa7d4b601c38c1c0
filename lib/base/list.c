#include "base/list.h"

static const struct {
	const char *magic;
	const char *cause;
} wrappings[] = {
	{ "\x1f\x8b", "compressed with gzip; pipe it through gzip -dc" },
	{ "\x28\xb5\x2f\xfd", "compressed with zstd; pipe it through zstd -dc" },
	{ "\xfd\x37zXZ", "compressed with xz; pipe it through xz -dc" },
	{ "BZh91AY&SY", "compressed with bzip2; pipe it through bzip2 -dc" },
	{ "PK\3\4", "a zip archive; pipe it through unzip -p" },
	{ "\xff\xfe", "UTF-16 or UTF-32 text; pipe it through iconv -f UTF-16 -t UTF-8" },
	{ "\xfe\xff", "UTF-16 text; pipe it through iconv -f UTF-16 -t UTF-8" },
};

int refuse_wrapped_input(const struct input *in)
{
	struct bytes start = input_bytes(in);
	const unsigned char *b = start.data;

	for (size_t i = 0; i < COUNT_OF(wrappings); i++)
		if (bytes_start_with(start, wrappings[i].magic))
			return damage_in_file(in, wrappings[i].cause);
	if (start.len >= 4 && b[0] && !b[1] && b[2] && !b[3])
		return damage_in_file(in,
				      "UTF-16 text; pipe it through iconv -f UTF-16LE -t UTF-8");
	if (start.len >= 4 && !b[0] && b[1] && !b[2] && b[3])
		return damage_in_file(in,
				      "UTF-16 text; pipe it through iconv -f UTF-16BE -t UTF-8");
	return 0;
}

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
			status = damage_in_line(&in, "a NUL byte; entries end in LF or CRLF");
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
