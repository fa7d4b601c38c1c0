#include "base/wrapped.h"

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
