/* Cuts and seeded bit flips of every small profile in t/data. See ../fuzz/trip.h for the rules. */
#include "../fuzz/trip.h"
#include "random.h"

enum { LARGEST = 8192, CUTS = 60, FLIPS = 60 };

/* Text has no lengths, and raw files and dumps may rightly end where another would begin. */
static bool cut_can_be_seen(const struct format *format, struct bytes rest)
{
	if (format == &raw_format || format == &heap_raw_format) {
		while (rest.len && rest.data[0] == 0)
			rest = bytes_after(rest, 1);
		return !bytes_start_with(rest, "\x81rforp") && !bytes_start_with(rest, "\xfflprof");
	}
	return format == &indexed_format || is_sample_binary(format) ||
	       format == &sample_gcov_format || format == &sample_gcc_format;
}

static void sweep(struct trial *t, struct input *in, const struct format *format)
{
	struct output whole = OUTPUT_TO_MEMORY, part = OUTPUT_TO_MEMORY;
	struct bytes file = input_bytes(in);

	if (file.len == 0)
		return;
	if (!trial_run(t, file, DAMAGED_FAIL, &whole))
		trial_run(t, file, DAMAGED_SALVAGE, &part);
	for (size_t i = 0; i < CUTS && whole.buffer.len; i++) {
		size_t len = i % 3 ? next_random() % file.len
				   : file.len - 1 - next_random() % min_u64(file.len, 32);

		if (!trial_run(t, bytes_of(file.data, len), DAMAGED_FAIL, &part)) {
			trial_run(t, bytes_of(file.data, len), DAMAGED_SALVAGE, &part);
		} else if (!t->warned && cut_can_be_seen(format, bytes_after(file, len)) &&
			   !bytes_equal(buffer_bytes(&whole.buffer), buffer_bytes(&part.buffer))) {
			fprintf(stderr, "%s: a cut at %zu lost data without a word\n", in->name,
				len);
			exit(1);
		}
	}
	for (size_t i = 0; i < FLIPS; i++) {
		unsigned char *byte = in->buffer.data + next_random() % file.len;
		unsigned char bit = (unsigned char)(1 << next_random() % 8);

		*byte ^= bit;
		if (!trial_run(t, file, DAMAGED_FAIL, &part))
			trial_run(t, file, DAMAGED_SALVAGE, &part);
		*byte ^= bit;
	}
	output_free(&whole);
	output_free(&part);
}

int main(int argc, char *argv[])
{
	static struct trial t;
	struct sources files = { 0 };
	struct report report = { 0 };
	struct input in = { 0 };
	bool seen[FORMATS] = { false };

	trial_start(&t, NULL);
	insist(sources_add(&files, (struct source){ argv[argc - 1], 1 }, &report) == 0, "no data",
	       &report);
	for (size_t i = 0; i < files.list.count; i++) {
		const struct format *format = &empty_format;

		report.failure = FAILURE_NONE;
		if (input_open(&in, files.list.items[i].path, &report) == 0 &&
		    input_read_all(&in) == 0 && detect_format(&in, &format) == 0 &&
		    format != &empty_format && input_bytes(&in).len <= LARGEST) {
			for (size_t row = 0; row < FORMATS; row++)
				seen[row] |= formats[row] == format;
			sweep(&t, &in, format);
		}
		input_close(&in);
	}
	for (size_t row = 0; row < FORMATS; row++)
		insist(seen[row] || formats[row] == &empty_format, "a format has no file", &report);
	input_free(&in);
	sources_free(&files);
	return 0;
}
