#include "format/instr/raw_file.h"

#include "format/instr/blocks.h"
#include "format/instr/raw_counts.h"
#include "format/instr/raw_targets.h"
#include "format/instr/raw_values.h"
#include "format/ondisk/raw_stream.h"

/* A part that does not end where it should may be an ordinary one with a damaged header. */
static int find_records(const struct raw_file *file, struct raw_part *part,
			const struct cursor *end)
{
	bool is_whole = !end->missing && raw_part_ends_at(*end);

	if ((end->missing && !file->in->salvage) || cursor_left(&part->counters) == 0 ||
	    read_build_ids(part->build_ids, file->in, NULL) < 0)
		return -1;
	return correlate(part, file->reading->programs, is_whole ? FAILURE_FATAL : FAILURE_DAMAGE,
			 file->in);
}

static struct raw_module *add_module(struct raw_file *file, const struct raw_part *part)
{
	ARRAY_PUSH(file->modules, (struct raw_module){ .part = *part });
	struct raw_module *module = &file->modules.items[file->modules.count - 1];

	if (read_build_ids(part->build_ids, file->in, NULL) < 0)
		module->part.build_ids.end = part->build_ids.pos;
	module->layout = raw_layout_get(file->cache, part, file->reading->threads, file->in);
	find_live_functions(file, module);
	return module;
}

/* Gaps have other causes too, so a program that does not explain them is no failure. */
static void add_rest(struct raw_file *file, struct raw_part part)
{
	struct report quiet = { 0 };
	struct input in = *file->in;

	in.report = &quiet;
	if (correlate(&part, file->reading->programs, FAILURE_FATAL, &in) < 0 ||
	    part.function_count == 0)
		return;
	part.build_ids.end = part.build_ids.pos;
	part.vtable_names.end = part.vtable_names.pos;
	part.vtable_count = 0;
	add_module(file, &part)->is_rest = true;
}

/* Fails if its end is not known. */
static int load_module(struct raw_file *file, struct cursor *c)
{
	struct programs *programs = file->reading->programs;
	struct raw_part part;
	int status = raw_part_read(&part, c, file->in);

	if (part.needs_correlation && programs && find_records(file, &part, c) < 0)
		return -1;
	if (status < 0 &&
	    (!file->in->salvage || file->reading->needs_whole_runs || part.function_count == 0))
		return -1;
	struct raw_module *module = add_module(file, &part);

	if (status == 0)
		status = raw_read_values(module, c, file->in);
	if (module->layout->gaps.count && !part.correlation && cursor_left(&part.counters) &&
	    programs && programs_are_offered(programs))
		add_rest(file, part);
	return status;
}

static bool ends_with(const struct cursor *section, size_t start, size_t end)
{
	return section->pos <= start && section->end == end;
}

/*
 * Where the profile that `c` spans ends, if stubs of later ones follow. Names, and the bitmaps
 * that end a whole profile, can have any last byte; a count cannot.
 */
static size_t end_before_stubs(struct cursor c, const struct input *in)
{
	size_t end = c.pos + size_without_stubs(bytes_of(section_start(&c), cursor_left(&c)));
	struct report quiet;
	struct raw_part part;

	if (end == c.end)
		return end;
	struct input trial = input_up_to(in, c.end, &quiet);
	bool is_whole = raw_part_read(&part, &c, &trial) == 0;
	bool may_be_bitmap = is_whole && c.end - end <= 2 && ends_with(&part.bitmaps, end, c.end);

	return !cursor_left(&part.counters) || may_be_bitmap ||
			       ends_with(&part.names, end, c.end) ||
			       ends_with(&part.vtable_names, end, c.end)
		       ? c.end
		       : end;
}

/*
 * Where to start looking for the profile after the one at `start`. A pass that fills slots need
 * only tell whether the file is sound, so it starts at the names: if another profile began before
 * them, they would be found damaged.
 */
static size_t search_start(const struct raw_file *file, size_t start)
{
	enum { FEW_FUNCTIONS = 4 };
	struct cursor c = cursor_over(input_bytes(file->in));
	struct report quiet;
	struct input trial = input_up_to(file->in, c.end, &quiet);
	struct raw_part part;

	c.pos = start;
	if (file->cache != file->reading->slot_cache || raw_part_read(&part, &c, &trial) < 0 ||
	    part.function_count <= FEW_FUNCTIONS)
		return start;
	return part.names.pos - 1;
}

static void drop_modules(struct raw_file *file)
{
	for (size_t i = 0; i < file->modules.count; i++) {
		struct raw_module *module = &file->modules.items[i];

		raw_layout_release(file->cache, module->layout);
		free(module->live.items);
		free(module->wild.items);
		free(module->values.items);
		free(module->ranges.items);
	}
	file->modules.count = 0;
}

static void copy_section(struct cursor *section, struct arena *copies)
{
	size_t len = cursor_left(section);

	section->data = arena_copy(copies, section_start(section), len);
	section->pos = 0;
	section->end = len;
}

/*
 * What a sum was given cannot be taken back, so all that is still to be read is copied first.
 * A file that has changed by then gives nothing, and its change explains any other damage.
 */
static void leave_mapping(struct raw_file *file)
{
	struct report change;
	struct input in = input_up_to(file->in, file->in->mapping.len, &change);

	for (size_t i = 0; i < file->modules.count; i++) {
		struct raw_part *part = &file->modules.items[i].part;

		copy_section(&part->build_ids, &file->copies);
		copy_section(&part->counters, &file->copies);
		copy_section(&part->bitmaps, &file->copies);
		copy_section(&part->uniform, &file->copies);
	}
	if (input_check_unchanged(&in) == 0)
		return;
	drop_modules(file);
	file->in->report->failure = FAILURE_NONE;
	report_failure(file->in->report, change.failure, "%s", change.message);
}

/* Each profile is read as if the file ended with it, and had no damage before it. */
int raw_file_load(struct raw_file *file, const struct reading *reading, struct raw_cache *cache)
{
	const struct input *in = reading->in;
	struct bytes stream = input_bytes(in);

	*file = (struct raw_file){ reading, in, .cache = cache };
	for (size_t start = 0; start < stream.len && input_may_continue(in, input_status(in));) {
		size_t next = input_next_profile(in, search_start(file, start));
		struct cursor c = { .data = stream.data, .pos = start, .end = next };
		struct report report;

		c.end = end_before_stubs(c, in);
		struct input profile = input_up_to(in, c.end, &report);

		file->in = &profile;
		int status = load_module(file, &c);

		file->in = in;
		report_failure(in->report, report.failure, "%s", report.message);
		cursor_skip_zeros(&c);
		start = status < 0 ? next : c.pos;
	}
	if (input_may_continue(in, input_status(in)))
		raw_resolve_targets(file);
	if (in->may_shrink && in->mapping.data)
		leave_mapping(file);
	return input_status(in);
}

static bool has_unowned_counts(const struct raw_file *file, size_t m)
{
	const struct raw_module *module = &file->modules.items[m];
	bool has_rest = raw_has_rest(file, m);

	return !module->is_rest && module->layout->count &&
	       gaps_hold_counts(&module->part, &module->layout->gaps,
				&module[has_rest].layout->gaps);
}

void raw_warn_of_losses(const struct raw_file *file)
{
	bool lacks_values = false;
	bool lacks_records = false;

	for (size_t i = 0; i < file->modules.count; i++) {
		const struct raw_module *module = &file->modules.items[i];
		const struct raw_part *part = &module->part;

		lacks_values |= module->lacks_values;
		lacks_records |= has_unowned_counts(file, i);
		if (part->correlation && !module->layout->has_bitmaps &&
		    !(module->is_rest && module[-1].layout->has_bitmaps) &&
		    cursor_left(&part->bitmaps))
			report_warning(
				file->in->report,
				"%s: its MC/DC bitmaps are left out, since %s does not describe them",
				file->in->name, part->correlation->program);
	}
	if (lacks_records)
		report_warning(
			file->in->report,
			"%s: counts that belong to no known function are left out; if a part of "
			"the program was built for correlation, that needs the unstripped program",
			file->in->name);
	if (lacks_values)
		report_warning_of(
			file->in->report, WARNING_ABSENT_VALUES,
			"%s: value data is absent, as it is in continuous mode and from the buffer interface; the counters are complete",
			file->in->name);
}

void raw_file_free(struct raw_file *file)
{
	drop_modules(file);
	free(file->modules.items);
	keyset_free(&file->shared_vtables);
	free((void *)file->vtable_owners.items);
	arena_free(&file->copies);
}
