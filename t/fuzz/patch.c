/* The reader of unified diffs. */
#include "cover/patch.h"

/* NOLINTNEXTLINE(misc-use-internal-linkage): libFuzzer calls it */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool is_ascending(const struct patched_file *file)
{
	for (size_t i = 1; i < file->lines.count; i++)
		if (file->lines.items[i - 1] >= file->lines.items[i])
			return false;
	return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct report report = { 0 };
	struct input in = {
		.name = "input", .report = &report, .fd = -1, .mapping = bytes_of(data, size)
	};
	struct patch patch = { 0 };
	int status = patch_parse(&patch, &in);

	if (status < 0 && !report.message[0])
		abort();
	for (size_t i = 0; status == 0 && i < patch.files.count; i++)
		if (!is_ascending(&patch.files.items[i]))
			abort();
	patch_free(&patch);
	return 0;
}
