#include "format/instr/raw_values.h"

#include "format/instr/blocks.h"

static int read_block(struct raw_module *module, uint32_t function, struct cursor *c,
		      const struct input *in)
{
	const uint16_t *announced = module->layout->functions[function].sites;
	struct value_range range = { function, module->values.count, 0 };
	uint16_t sites[VALUE_KINDS];
	size_t start = c->pos;

	if (read_value_block(c, in, sites, &module->values) < 0)
		return -1;
	for (int kind = 0; kind < VALUE_KINDS; kind++)
		if (sites[kind] > announced[kind])
			return damage_at(in, start,
					 "value data for %u %s sites, in a function of %u",
					 sites[kind], value_kind_words[kind], announced[kind]);
	range.count = module->values.count - range.first;
	if (range.count)
		ARRAY_PUSH(module->ranges, range);
	return 0;
}

int raw_read_values(struct raw_module *module, struct cursor *c, const struct input *in)
{
	enum { AHEAD = 16, BYTES_AHEAD = 1024 };
	const struct raw_layout *layout = module->layout;
	int status = 0;

	if (layout->with_sites.count == 0)
		return 0;
	/* Continuous mode and the buffer interface announce sites, but write no data for them. */
	if (raw_part_ends_at(*c)) {
		module->lacks_values = true;
		return 0;
	}
	for (size_t i = 0; i < layout->with_sites.count && status == 0; i++) {
		if (i + AHEAD < layout->with_sites.count)
			memory_prefetch(
				layout->functions[layout->with_sites.items[i + AHEAD]].sites);
		if (cursor_left(c) > BYTES_AHEAD)
			memory_prefetch(section_start(c) + BYTES_AHEAD);
		status = read_block(module, layout->with_sites.items[i], c, in);
	}
	return status;
}
