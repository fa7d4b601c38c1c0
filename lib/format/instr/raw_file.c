#include "format/instr/raw_file.h"

#include <inttypes.h>

#include "format/instr/blocks.h"
#include "format/instr/raw_targets.h"
#include "format/instr/raw_values.h"
#include "format/ondisk/raw_stream.h"

static uint64_t *load_counts(const unsigned char *at, size_t count, bool big_endian,
			     uint64_t *counts)
{
	for (size_t i = 0; i < count; i++)
		counts[i] = load64(at + 8 * i, big_endian);
	return counts;
}

static size_t counts_offset(const struct raw_module *module, size_t function)
{
	const struct raw_part *part = &module->part;

	return part->counters.pos + module->layout->functions[function].counters_at +
	       (raw_timestamp_counters(part) ? 8 : 0);
}

uint64_t *raw_counts(const struct raw_module *module, size_t function, uint64_t *counts)
{
	const unsigned char *at = module->part.counters.data + counts_offset(module, function);
	size_t count = raw_count_of(module, function);

	if (raw_counter_size(&module->part) == 8)
		return load_counts(at, count, module->part.big_endian, counts);
	for (size_t i = 0; i < count; i++)
		counts[i] = at[i] == 0; /* running a block clears its byte */
	return counts;
}

uint64_t *raw_uniform_counts(const struct raw_module *module, size_t function, uint64_t *counts)
{
	const struct raw_part *part = &module->part;
	size_t offset =
		module->layout->functions[function].uniform_at + 8 * raw_timestamp_counters(part);

	return load_counts(section_start(&part->uniform) + offset, raw_count_of(module, function),
			   part->big_endian, counts);
}

struct bytes raw_bitmap(const struct raw_module *module, size_t function)
{
	const struct raw_function *record = &module->layout->functions[function];

	return bytes_of(section_start(&module->part.bitmaps) + record->bitmap_at,
			record->bitmap_len);
}

static void check_counts(const struct raw_file *file, struct raw_module *module, uint32_t function)
{
	size_t start = counts_offset(module, function);
	const unsigned char *counts = module->part.counters.data + start;
	size_t count = raw_counter_size(&module->part) == 8 ? raw_count_of(module, function) : 0;
	uint64_t largest = 0;
	size_t at = 0;

	for (size_t i = 0; i < count; i++) {
		uint64_t value = load64(counts + 8 * i, module->part.big_endian);

		at = value > largest ? i : at;
		largest = max_u64(largest, value);
	}
	if (largest <= file->reading->largest_raw_count)
		return;
	ARRAY_PUSH(module->wild, function);
	/* Another thread may be dropping the names of a layout that gets slots. */
	report_at_offset(file->in, start + 8 * at,
			 "counter %zu of %s is %" PRIu64 ", and no real count exceeds 2^56", at + 1,
			 file->cache == file->reading->slot_cache
				 ? "a function"
				 : name_excerpt(&module->layout->names[function]).text,
			 largest);
}

/* Which words of a part's counters differ from those of a program that has not run. */
struct changed_words {
	unsigned char *bits; /* one for each word, and eight more bytes */
	uint64_t all;        /* every bit that differs in some word */
};

static struct changed_words find_changed_words(const struct raw_part *part, const struct input *in)
{
	enum { GROUP = 64, AHEAD = 2048 };
	const unsigned char *data = section_start(&part->counters);
	size_t size = cursor_left(&part->counters);
	uint64_t idle = raw_counter_size(part) == 1 ? UINT64_MAX : 0;
	struct changed_words changed = { allocate(size / GROUP + 9, 1), 0 };

	for (size_t group = 0; group < size / GROUP; group++, data += GROUP) {
		unsigned bits = 0;

		if (size - group * GROUP > AHEAD)
			memory_prefetch(data + AHEAD);
#pragma GCC unroll 8
		for (size_t i = GROUP / 8; i-- > 0;) {
			uint64_t word = load_le64(data + 8 * i) ^ idle;

			changed.all |= word;
			bits = 2 * bits + (word != 0);
		}
		changed.bits[group] = (unsigned char)bits;
		raw_pace(in, group);
	}
	memset(changed.bits + size / GROUP, 0, 9);
	for (size_t i = 0; i < size % GROUP; i++) {
		uint64_t byte = (data[i] ^ idle) & 0xff;

		changed.all |= byte << i % 8 * 8;
		changed.bits[size / GROUP] |= (unsigned char)((byte != 0) << i / 8);
	}
	changed.all = part->big_endian ? swap64(changed.all) : changed.all;
	return changed;
}

/* Is any of the bytes from `start` up to `end`, which is larger, in a changed word? */
static bool has_changed(const struct changed_words *changed, size_t start, size_t end)
{
	enum { AT_ONCE = 56 };
	size_t word = start / 8;
	size_t count = (end + 7) / 8 - word;

	for (; count > AT_ONCE; word += AT_ONCE, count -= AT_ONCE)
		if (load_le64(changed->bits + word / 8) >> word % 8 << (64 - AT_ONCE))
			return true;
	return load_le64(changed->bits + word / 8) >> word % 8 << (64 - count);
}

/* Most functions never run. No processor can predict which, so nothing branches on that. */
static void find_live_functions(struct raw_file *file, struct raw_module *module)
{
	const struct raw_layout *layout = module->layout;
	size_t counter_size = raw_counter_size(&module->part);
	struct changed_words changed = find_changed_words(&module->part, file->in);
	bool may_be_wild = counter_size == 8 && changed.all > file->reading->largest_raw_count;
	size_t count = 0;

	ARRAY_RESERVE(module->live, layout->count);
	for (uint32_t i = 0; i < layout->count; i++) {
		const struct raw_function *function = &layout->functions[i];
		size_t start = function->counters_at;
		size_t end = start + function->counter_count * counter_size;

		if (start == end)
			continue;
		may_be_wild |= (start & (counter_size - 1)) != 0;
		module->live.items[count] = i;
		count += (size_t)(has_changed(&changed, start, end) | (i == 0) |
				  (function->bitmap_len != 0) | (layout->uniform_len != 0));
	}
	module->live.count = count;
	for (size_t i = 0; may_be_wild && i < count; i++)
		check_counts(file, module, module->live.items[i]);
	free(changed.bits);
}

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
 * Where to start looking for the profile after the one at `start`. Slots serve only sound files,
 * so they can spare most of a file: if it is cut before its names, those are not where they belong.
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

void raw_file_free(struct raw_file *file)
{
	drop_modules(file);
	free(file->modules.items);
	keyset_free(&file->shared_vtables);
	free((void *)file->vtable_owners.items);
	arena_free(&file->copies);
}
