#include "format/instr/raw_counts.h"

#include <inttypes.h>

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
	size_t count;        /* of words */
	uint64_t all;        /* every bit that differs in some word */
};

static struct changed_words find_changed_words(const struct raw_part *part, const struct input *in)
{
	enum { GROUP = 64, AHEAD = 2048 };
	const unsigned char *data = section_start(&part->counters);
	size_t size = cursor_left(&part->counters);
	uint64_t idle = raw_counter_size(part) == 1 ? UINT64_MAX : 0;
	struct changed_words changed = { allocate(size / GROUP + 9, 1), (size + 7) / 8, 0 };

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

/* The first function after `i` that may have run, in a layout that is in order. */
static uint32_t skip_idle(const struct raw_layout *layout, const struct changed_words *changed,
			  uint32_t i)
{
	enum { STRIDE = 8 };
	const struct raw_function *functions = layout->functions;
	size_t word = ++i < layout->count ? functions[i].counters_at / 8 : changed->count;
	uint64_t bits = 0;

	while (word < changed->count && !(bits = load_le64(changed->bits + word / 8) >> word % 8))
		word += 64 - word % 8;
	if (!bits)
		return (uint32_t)layout->count;
	size_t start = 8 * (word + (size_t)__builtin_ctzll(bits));

	while (i + STRIDE < layout->count && functions[i + STRIDE].counters_at <= start)
		i += STRIDE;
	while (i + 1 < layout->count && functions[i + 1].counters_at <= start)
		i++;
	return i;
}

void find_live_functions(struct raw_file *file, struct raw_module *module)
{
	const struct raw_layout *layout = module->layout;
	size_t counter_size = raw_counter_size(&module->part);
	struct changed_words changed = find_changed_words(&module->part, file->in);
	bool may_be_wild = counter_size == 8 && changed.all > file->reading->largest_raw_count;
	size_t count = 0;

	ARRAY_RESERVE(module->live, layout->count);
	for (uint32_t i = 0; i < layout->count;
	     i = layout->is_in_order ? skip_idle(layout, &changed, i) : i + 1) {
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
