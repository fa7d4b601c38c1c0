#include "format/instr/raw_targets.h"

#include "base/sort.h"
#include "format/instr/raw_runs.h"

enum { AHEAD = 16 }; /* how many items early their memory is fetched */

/* What the modules have at an address. */
struct claim {
	uint64_t key; /* 0 if nothing */
	uint64_t name_hash;
	uint32_t module;
	bool is_disputed;
};

/* A value whose address has yet to be looked up. */
struct use {
	struct value *value;
	uint32_t module;
	uint32_t claim; /* set by look_up */
};

typedef ARRAY(struct use) use_list;

/* The addresses of one kind of value, each once. Those of vtables ascend. */
struct lookup {
	struct keyset addresses;
	struct claim *claims; /* for each address */
	uint32_t *sieve; /* a word for each rules out nearly all others, sooner than a search */
};

static void stake(struct claim *claim, struct claim other)
{
	if (!claim->key)
		*claim = other;
	claim->is_disputed |= claim->name_hash != other.name_hash;
}

static uint32_t *sieve_word(const struct lookup *l, uint32_t tag)
{
	return &l->sieve[(uint64_t)tag * l->addresses.keys.count >> 32];
}

static uint32_t sieve_bit(uint32_t tag)
{
	return 1U << (tag >> 1 & 31);
}

static uint64_t function_address(const struct raw_part *part, size_t i)
{
	return raw_pointer(part, raw_record(part, i) + part->format.address);
}

static void claim_function(const struct lookup *l, const struct raw_part *part, size_t m,
			   uint32_t i)
{
	uint64_t address = function_address(part, i);
	uint32_t id = address ? keyset_find(&l->addresses, address) : NO_KEY;

	if (id != NO_KEY)
		stake(&l->claims[id], (struct claim){ (uint64_t)m << 32 | (i + 1),
						      load64(raw_record(part, i), part->big_endian),
						      (uint32_t)m, false });
}

/* Few functions are targets, so the addresses called are indexed, and the records scanned. */
static void claim_functions(const struct lookup *l, const struct raw_file *file, size_t m)
{
	enum { STEP = 256 };
	const struct raw_part *part = &file->modules.items[m].part;

	for (size_t i = 0; !part->correlation && i < part->function_count;) {
		uint32_t passed[STEP];
		size_t count = 0;

		/* Which ones pass cannot be predicted, so this has no branch on it. */
		for (size_t end = (size_t)min_u64(i + STEP, part->function_count); i < end; i++) {
			uint32_t tag = index_tag(function_address(part, i));

			raw_prefetch_after(part, i);
			passed[count] = (uint32_t)i;
			count += (*sieve_word(l, tag) & sieve_bit(tag)) != 0;
		}
		for (size_t k = 0; k < count; k++)
			index_prefetch(&l->addresses.index, function_address(part, passed[k]));
		for (size_t k = 0; k < count; k++)
			claim_function(l, part, m, passed[k]);
		raw_pace(file->in, i - 1);
	}
}

static int compare_vtables(const void *left, const void *right)
{
	const struct raw_vtable *a = left;
	const struct raw_vtable *b = right;

	return a->address != b->address ? COMPARE(b->address, a->address)
					: COMPARE(a->name_hash, b->name_hash);
}

static bool is_below(const void *address, const void *limit)
{
	return *(const uint64_t *)address < *(const uint64_t *)limit;
}

/* From the highest down: one ends where the next begins, so an address is visited once. */
static void claim_vtables(const struct lookup *l, const struct raw_file *file, size_t m)
{
	const struct raw_part *part = &file->modules.items[m].part;
	const uint64_t *addresses = l->addresses.keys.items;
	struct raw_vtable *vtables = allocate(part->vtable_count, sizeof *vtables);
	size_t limit = l->addresses.keys.count;

	for (size_t i = 0; i < part->vtable_count; i++)
		vtables[i] = raw_vtable(part, i);
	qsort(vtables, part->vtable_count, sizeof *vtables, compare_vtables);
	for (const struct raw_vtable *v = vtables; v < vtables + part->vtable_count; v++) {
		size_t first =
			lower_bound(addresses, limit, sizeof *addresses, &v->address, is_below);

		for (size_t i = first; i < limit && addresses[i] - v->address < v->size; i++)
			stake(&l->claims[i],
			      (struct claim){ v->name_hash, v->name_hash, (uint32_t)m, false });
		limit = first;
	}
	free(vtables);
}

static int compare_uses(const void *left, const void *right)
{
	return COMPARE(((const struct use *)left)->value->key,
		       ((const struct use *)right)->value->key);
}

/* Ask the modules from `first` up to `end` about the addresses, of which there are some. */
static struct lookup look_up(use_list *uses, const struct raw_file *file, size_t first, size_t end)
{
	bool of_vtables = uses->items[0].value->kind == VALUE_VTABLE;
	struct lookup l = { 0 };

	if (of_vtables)
		ARRAY_SORT(*uses, compare_uses);
	index_reserve(&l.addresses.index, uses->count);
	for (size_t i = 0; i < uses->count; i++) {
		if (i + AHEAD < uses->count)
			index_prefetch(&l.addresses.index, uses->items[i + AHEAD].value->key);
		uses->items[i].claim = keyset_add(&l.addresses, uses->items[i].value->key);
	}
	l.claims = allocate_zeroed(l.addresses.keys.count, sizeof *l.claims);
	l.sieve = allocate_zeroed(l.addresses.keys.count, sizeof *l.sieve);
	for (size_t i = 0; i < l.addresses.keys.count; i++) {
		uint32_t tag = index_tag(l.addresses.keys.items[i]);

		*sieve_word(&l, tag) |= sieve_bit(tag);
	}
	for (size_t m = first; m < end; m++)
		(of_vtables ? claim_vtables : claim_functions)(&l, file, m);
	return l;
}

static void lookup_free(struct lookup *l)
{
	keyset_free(&l->addresses);
	free(l->claims);
	free(l->sieve);
}

/* Of several functions that the linker folded, the first is taken, as LLVM does. */
static void resolve_own(struct raw_file *file, size_t m, unsigned kind, use_list *strays)
{
	value_list *values = &file->modules.items[m].values;
	use_list uses = { 0 };

	for (size_t i = 0; i < values->count; i++)
		if (values->items[i].kind == kind)
			ARRAY_PUSH(uses, (struct use){ &values->items[i], (uint32_t)m, 0 });
	if (uses.count == 0)
		return;
	struct lookup l = look_up(&uses, file, m, m + 1);

	for (size_t i = 0; i < uses.count; i++) {
		struct value *value = uses.items[i].value;
		uint64_t key = l.claims[uses.items[i].claim].key;

		if (key || !strays)
			value->key = key;
		else
			ARRAY_PUSH(*strays, uses.items[i]);
	}
	lookup_free(&l);
	free(uses.items);
}

/* The memory that an image is known to have taken. */
struct extent {
	uint64_t low, high;
};

/* *extent is zeroed, or has the answer already. */
static const struct extent *extent_of(const struct raw_file *file, size_t m, struct extent *extent)
{
	const struct raw_part *part = &file->modules.items[m].part;

	if (extent->low)
		return extent;
	*extent = (struct extent){ part->names_address ? part->names_address : UINT64_MAX,
				   part->names_address };
	for (size_t i = 0; i < part->function_count; i++) {
		uint64_t address = function_address(part, i);

		raw_pace(file->in, i);
		if (address)
			*extent = (struct extent){ min_u64(extent->low, address),
						   max_u64(extent->high, address) };
	}
	return extent;
}

/* Images that overlap come from different processes, and know nothing of each other's calls. */
static void resolve_strays(struct raw_file *file, use_list *strays, size_t first, size_t end)
{
	struct lookup l = look_up(strays, file, first, end);
	struct extent *extents = allocate_zeroed(end - first, sizeof *extents);

	for (size_t i = 0; i < strays->count; i++) {
		struct value *value = strays->items[i].value;
		size_t user = strays->items[i].module;
		const struct claim *claim = &l.claims[strays->items[i].claim];

		value->key = 0;
		if (!claim->key || claim->is_disputed)
			continue;
		const struct extent *a = extent_of(file, user, &extents[user - first]);
		const struct extent *b =
			extent_of(file, claim->module, &extents[claim->module - first]);

		if (a->low <= b->high && b->low <= a->high)
			continue;
		value->key = claim->key;
		if (value->kind == VALUE_VTABLE &&
		    keyset_add(&file->shared_vtables, claim->key) == file->vtable_owners.count)
			ARRAY_PUSH(file->vtable_owners, file->modules.items[claim->module].layout);
	}
	free(extents);
	lookup_free(&l);
}

static void resolve_run(struct raw_file *file, unsigned kind, size_t first, size_t end)
{
	bool asks_others = end - first > 1 && !file->reading->sink->as_stored;
	use_list strays = { 0 };

	for (size_t m = first; m < end; m++)
		resolve_own(file, m, kind, asks_others ? &strays : NULL);
	if (strays.count)
		resolve_strays(file, &strays, first, end);
	free(strays.items);
}

void raw_resolve_targets(struct raw_file *file)
{
	for (size_t first = 0, end; first < file->modules.count; first = end) {
		end = raw_run_end(file, first);
		resolve_run(file, VALUE_ICALL, first, end);
		resolve_run(file, VALUE_VTABLE, first, end);
	}
}
