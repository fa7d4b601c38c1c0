#include "format/instr/output_func.h"

static uint64_t sum_of(const struct counter_array *array)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < array->length; i++)
		sum = saturating_add(sum, array->counters[i]);
	return sum;
}

const struct counter_array *best_array(const struct func *func)
{
	const struct counter_array *best = func->arrays;
	uint64_t best_sum = best->longer ? sum_of(best) : 0;

	for (const struct counter_array *array = best->longer; array; array = array->longer) {
		uint64_t sum = sum_of(array);

		if (sum >= best_sum) {
			best = array;
			best_sum = sum;
		}
	}
	return best;
}

bool attachment_fits(const struct attachment *attachment, const struct counter_array *array)
{
	if (attachment->type == RECORD_UNIFORM)
		return attachment->length == array->length;
	return attachment->type == RECORD_BITMAP || attachment->length == (array->length + 7) / 8;
}

/* Among rivals, a value is the winner's only if no other has its site. */
static bool belongs_to(const struct value *value, const struct counter_array *winner,
		       const struct func *func)
{
	for (const struct counter_array *array = func->arrays; array; array = array->longer)
		if ((value->site < array->traits.sites[value->kind]) != (array == winner))
			return false;
	return true;
}

static void settle_values(const struct func *func, const struct target *target,
			  struct output_func *settled)
{
	const struct extras *extras = func->extras;
	struct site_values *block = &settled->values;

	block->values = extras->values;
	block->count = extras->value_count;
	if (func->arrays->longer) {
		settled->chosen_values.count = 0;
		for (size_t i = 0; i < extras->value_count; i++)
			if (belongs_to(&extras->values[i], settled->array, func))
				ARRAY_PUSH(settled->chosen_values, extras->values[i]);
		block->values = settled->chosen_values.items;
		block->count = settled->chosen_values.count;
	}
	while (target->version < V_VTABLES && block->count &&
	       block->values[block->count - 1].kind == VALUE_VTABLE)
		block->count--;
	for (size_t i = 0; i < block->count; i++)
		if (block->sites[block->values[i].kind] <= block->values[i].site)
			block->sites[block->values[i].kind] = (uint16_t)(block->values[i].site + 1);
}

static size_t bits_set(struct bytes bitmap)
{
	size_t count = 0;

	for (size_t i = 0; i < bitmap.len; i++)
		count += (size_t)__builtin_popcount(bitmap.data[i]);
	return count;
}

/* A block is uniform if nine tenths of its count were; stored bits can only veto that. */
static void add_uniformity(struct output_func *settled, const struct attachment *attachment)
{
	const struct counter_array *array = settled->array;
	size_t len = (array->length + 7) / 8;
	unsigned char *bits = buffer_reserve(&settled->computed_uniformity, len);

	if (settled->uniformity.len == 0)
		settled->uniformity = bytes_of(memset(bits, 0xff, len), len);
	for (size_t i = 0; i < attachment->length; i++) {
		if (attachment->type == RECORD_UNIBITS)
			bits[i] &= attachment_bytes(attachment).data[i];
		else if (attachment->data[i] < array->counters[i] - array->counters[i] / 10)
			bits[i / 8] &= (unsigned char)~(1U << i % 8);
	}
}

void resolve_conflicts(const struct func *func, const struct target *target,
		       struct output_func *settled)
{
	settled->hash = func->hash;
	settled->array = func->arrays->longer ? best_array(func) : func->arrays;
	settled->values = (struct site_values){ 0 };
	settled->bitmap = settled->uniformity = bytes_of(NULL, 0);
	memcpy(settled->values.sites, settled->array->traits.sites, sizeof settled->values.sites);
	if (target->version < V_VTABLES)
		settled->values.sites[VALUE_VTABLE] = 0;
	if (!func->extras)
		return;
	settle_values(func, target, settled);
	for (const struct attachment *a = func->extras->attachments; a; a = a->next) {
		if (a->type != RECORD_BITMAP) {
			if (attachment_fits(a, settled->array))
				add_uniformity(settled, a);
		} else if (target->keeps_bitmaps && !func->arrays->longer &&
			   bits_set(attachment_bytes(a)) >= bits_set(settled->bitmap)) {
			settled->bitmap = attachment_bytes(a);
		}
	}
}

void output_func_free(struct output_func *settled)
{
	free(settled->chosen_values.items);
	buffer_free(&settled->computed_uniformity);
}

static bool has_run(const struct func *func)
{
	for (const struct counter_array *array = func->arrays; array; array = array->longer)
		if (array->traits.pseudo_count != NOT_PSEUDO || sum_of(array))
			return true;
	for (const struct attachment *a = func->extras ? func->extras->attachments : NULL; a;
	     a = a->next)
		if (a->type == RECORD_BITMAP && bits_set(attachment_bytes(a)))
			return true;
	return false;
}

bool name_is_written(const struct profile *profile, name_id name, const struct target *target)
{
	if (!name_has_text(name_at(profile_names(profile), name)))
		return false;
	for (const struct func *f = funcs_named(profile_counters(profile), name); f; f = f->next)
		if (f->arrays && (!target->sparse || has_run(f)))
			return true;
	return false;
}

struct ticket {
	uint64_t draw;
	const struct trace *trace;
};

static int compare_tickets(const void *left, const void *right)
{
	const struct ticket *a = left;
	const struct ticket *b = right;

	return a->draw != b->draw ? COMPARE(a->draw, b->draw) : COMPARE(a->trace, b->trace);
}

/* Each trace draws a lot from its content and, so that repeats draw again, its position. */
struct output_traces choose_traces(const struct run_store *runs, const struct target *target)
{
	struct output_traces settled = { 0 };
	ARRAY(struct ticket) tickets = { 0 };

	for (size_t t = 0; t < runs->traces.count; t++) {
		const struct trace *trace = &runs->traces.items[t];
		uint64_t draw = hash_pair(t, trace->weight);

		for (size_t i = 0; i < trace->length; i++)
			draw = hash_pair(draw, trace->functions[i]);
		if (trace->length)
			ARRAY_PUSH(tickets, (struct ticket){ hash_pair(draw, 0), trace });
	}
	ARRAY_SORT(tickets, compare_tickets);
	/* As in LLVM, traces that are cut to nothing do not even count as seen. */
	if (target->longest_trace) {
		settled.count = (size_t)min_u64(tickets.count, target->most_traces);
		settled.seen = saturating_add(runs->untraced, runs->traces.count);
	}
	settled.left_out = tickets.count - settled.count;
	settled.traces = allocate(settled.count, sizeof *settled.traces);
	for (size_t i = 0; i < settled.count; i++) {
		settled.traces[i] = *tickets.items[i].trace;
		if (settled.traces[i].length > target->longest_trace) {
			settled.traces[i].length = target->longest_trace;
			settled.cut++;
		}
	}
	qsort(settled.traces, settled.count, sizeof *settled.traces, compare_traces);
	free(tickets.items);
	return settled;
}
