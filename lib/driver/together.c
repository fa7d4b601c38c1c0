#include "driver/together.h"

#include "format/instr/indexed.h"

enum { MOST_AT_ONCE = 16, SMALLEST_FILE = 256 << 10 };

static bool open_large_indexed(struct input *in, struct source source, struct report *report)
{
	struct stat status;

	if (source.weight != 1 || strcmp(source.path, "-") == 0 || stat(source.path, &status) < 0 ||
	    !S_ISREG(status.st_mode) || status.st_size < SMALLEST_FILE ||
	    input_open(in, source.path, report) < 0)
		return false;
	if (input_map_all(in, 0) == 0 && indexed_has_magic(input_bytes(in)))
		return true;
	input_close(in);
	input_free(in);
	return false;
}

size_t add_leading_indexed(const struct inputs *inputs, struct profile *profile)
{
	const struct source *sources = inputs->sources.list.items;
	size_t done = 0;
	bool sound = true;

	for (size_t count = MOST_AT_ONCE; sound && count == MOST_AT_ONCE; done += count) {
		struct input ins[MOST_AT_ONCE] = { 0 };
		struct report quiet = { 0 };

		for (count = 0; count < MOST_AT_ONCE && done + count < inputs->sources.list.count;
		     count++)
			if (!open_large_indexed(&ins[count], sources[done + count], &quiet))
				break;
		sound = !count ||
			indexed_add_together(ins, count, done, profile, inputs->options.threads);
		for (size_t i = 0; i < count; i++) {
			input_close(&ins[i]);
			input_free(&ins[i]);
		}
	}
	if (sound)
		return done;
	profile_free(profile);
	profile_init(profile);
	return 0;
}
