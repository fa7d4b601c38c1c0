#include "format/instr/raw_runs.h"

#include "format/instr/raw_counts.h"

/* A library may have a main too, which never runs. */
static bool has_run_main(const struct raw_module *module)
{
	uint32_t function = module->layout->main;
	bool has_run = false;

	if (function == NO_KEY)
		return false;
	size_t count = raw_count_of(module, function);
	uint64_t *counts = raw_counts(module, function, allocate(count, sizeof *counts));

	for (size_t i = 0; i < count; i++)
		has_run |= counts[i] != 0;
	free(counts);
	return has_run;
}

static uint64_t image_of(const struct raw_module *module)
{
	const struct raw_function *first = module->layout->functions;

	return hash_pair(hash_pair(first->name_hash, first->hash),
			 hash_pair(module->layout->count, module->part.counter_count));
}

size_t raw_run_end(const struct raw_file *file, size_t first)
{
	struct keyset images = { 0 };
	bool has_main = false;
	size_t end = first;

	if (first + 1 == file->modules.count)
		return first + 1;
	for (; end < file->modules.count; end++) {
		const struct raw_module *module = &file->modules.items[end];
		size_t known = images.keys.count;

		if (module->is_rest || module->layout->count == 0)
			continue;
		bool is_program = has_run_main(module) ||
				  (raw_has_rest(file, end) && has_run_main(module + 1));

		if (keyset_add(&images, image_of(module)) < known || (is_program && has_main))
			break;
		has_main |= is_program;
	}
	keyset_free(&images);
	return end;
}
