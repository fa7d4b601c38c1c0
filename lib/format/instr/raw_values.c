#include "format/instr/raw_values.h"

#include "base/sort.h"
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

/* Few functions are targets, so the addresses called are indexed, and the records scanned. */
static void resolve_calls(struct raw_module *module, const struct input *in)
{
	const struct raw_part *part = &module->part;
	struct keyset called = { 0 };
	uint32_t *ids = allocate(module->values.count, sizeof *ids); /* in `called` */

	for (size_t i = 0; i < module->values.count; i++)
		ids[i] = module->values.items[i].kind == VALUE_ICALL
				 ? keyset_add(&called, module->values.items[i].key)
				 : NO_KEY;
	uint32_t *targets = allocate_zeroed(called.keys.count, sizeof *targets);
	/* A word for each key rules out nearly all other addresses, sooner than a search would. */
	size_t words = called.keys.count;
	uint32_t *sieve = allocate_zeroed(words, sizeof *sieve);

	for (size_t i = 0; i < words; i++) {
		uint32_t tag = index_tag(called.keys.items[i]);

		sieve[(uint64_t)tag * words >> 32] |= 1U << (tag >> 1 & 31);
	}
	for (uint32_t i = 0; words && i < part->function_count; i++) {
		uint64_t address = raw_pointer(part, raw_record(part, i) + part->format.address);
		uint32_t tag = index_tag(address);
		bool passes = sieve[(uint64_t)tag * words >> 32] >> (tag >> 1 & 31) & 1;
		uint32_t id = passes && address ? keyset_find(&called, address) : NO_KEY;

		raw_pace(in, i);
		if (id != NO_KEY && !targets[id])
			targets[id] = i + 1;
	}
	free(sieve);
	for (size_t i = 0; i < module->values.count; i++)
		if (ids[i] != NO_KEY)
			module->values.items[i].key = targets[ids[i]];
	free(ids);
	free(targets);
	keyset_free(&called);
}

static int compare_vtables(const void *left, const void *right)
{
	const struct raw_vtable *a = left;
	const struct raw_vtable *b = right;

	return a->address != b->address ? COMPARE(a->address, b->address)
					: COMPARE(b->name_hash, a->name_hash);
}

static bool starts_by(const void *vtable, const void *address)
{
	return ((const struct raw_vtable *)vtable)->address <= *(const uint64_t *)address;
}

static uint64_t vtable_at(const struct raw_vtable *vtables, size_t count, uint64_t address)
{
	size_t next = lower_bound(vtables, count, sizeof *vtables, &address, starts_by);

	return next && address - vtables[next - 1].address < vtables[next - 1].size
		       ? vtables[next - 1].name_hash
		       : 0;
}

static void resolve_vtables(struct raw_module *module)
{
	size_t count = module->part.vtable_count;
	struct raw_vtable *vtables = allocate(count, sizeof *vtables);

	for (size_t i = 0; i < count; i++)
		vtables[i] = raw_vtable(&module->part, i);
	qsort(vtables, count, sizeof *vtables, compare_vtables);
	for (size_t i = 0; i < module->values.count; i++) {
		struct value *value = &module->values.items[i];

		if (value->kind == VALUE_VTABLE)
			value->key = vtable_at(vtables, count, value->key);
	}
	free(vtables);
}

int raw_read_values(struct raw_module *module, struct cursor *c, const struct input *in)
{
	const struct raw_layout *layout = module->layout;
	int status = 0;

	if (layout->with_sites.count == 0)
		return 0;
	/* Continuous mode and the buffer interface announce sites, but write no data for them. */
	if (raw_part_ends_at(*c)) {
		module->lacks_values = true;
		return 0;
	}
	for (size_t i = 0; i < layout->with_sites.count && status == 0; i++)
		status = read_block(module, layout->with_sites.items[i], c, in);
	resolve_calls(module, in);
	resolve_vtables(module);
	return status;
}
