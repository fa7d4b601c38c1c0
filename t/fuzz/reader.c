/* The fuzzer of the reader that -DREADER=..._format names. Other formats are passed over. */
#include "trip.h"

#ifndef READER
#define READER lines_format
#endif

/* NOLINTNEXTLINE(misc-use-internal-linkage): libFuzzer calls it */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool is_for_this_reader(struct trial *t, struct bytes content)
{
	const struct format *format = &empty_format;
	struct report report = { 0 };
	struct input in = { 0 };

	trial_store(t, content);
	if (input_open(&in, t->path, &report) == 0)
		detect_format(&in, &format);
	input_close(&in);
	input_free(&in);
	return (is_sample_binary(format) ? &sample_binary_format : format) == &READER;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct output lines = OUTPUT_TO_MEMORY;
	static struct trial t;

	if (!t.file)
		trial_start(&t, getenv("FUZZ_PROGRAM"));
	if (!is_for_this_reader(&t, bytes_of(data, size)))
		return -1;
	if (!trial_run(&t, bytes_of(data, size), DAMAGED_FAIL, &lines))
		trial_run(&t, bytes_of(data, size), DAMAGED_SALVAGE, &lines);
	return 0;
}
