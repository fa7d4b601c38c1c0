#include "format/instr/output_func.h"

#include <assert.h>

/* A value belongs to the chosen array only if no other array of the function has its site. */
static bool belongs_to(const struct value *value, const struct counter_array *chosen,
		       const struct func *func)
{
	for (const struct counter_array *array = func->arrays; array; array = array->longer)
		if ((value->site < array->traits.sites[value->kind]) != (array == chosen))
			return false;
	return true;
}

static void choose_values(const struct func *func, const struct instr_target *target,
			  struct output_func *out)
{
	const struct extras *extras = func->extras;
	struct site_values *block = &out->values;

	block->values = extras->values;
	block->count = extras->value_count;
	if (func->arrays->longer) {
		out->chosen_values.count = 0;
		for (size_t i = 0; i < extras->value_count; i++)
			if (belongs_to(&extras->values[i], out->array, func))
				ARRAY_PUSH(out->chosen_values, extras->values[i]);
		block->values = out->chosen_values.items;
		block->count = out->chosen_values.count;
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
static void add_uniformity(struct output_func *out, const struct attachment *attachment)
{
	const struct counter_array *array = out->array;
	size_t len = (array->length + 7) / 8;
	unsigned char *bits = buffer_reserve(&out->computed_uniformity, len);

	if (out->uniformity.len == 0)
		out->uniformity = bytes_of(memset(bits, 0xff, len), len);
	for (size_t i = 0; i < attachment->length; i++) {
		if (attachment->type == RECORD_UNIBITS)
			bits[i] &= attachment_bytes(attachment).data[i];
		else if (attachment->data[i] < array->counters[i] - array->counters[i] / 10)
			bits[i / 8] &= (unsigned char)~(1U << i % 8);
	}
}

void resolve_conflicts(const struct func *func, const struct instr_target *target,
		       struct output_func *out)
{
	assert(func->arrays);
	out->hash = func->hash;
	out->array = func->arrays->longer ? best_array(func) : func->arrays;
	out->values = (struct site_values){ 0 };
	out->bitmap = out->uniformity = bytes_of(NULL, 0);
	memcpy(out->values.sites, out->array->traits.sites, sizeof out->values.sites);
	if (target->version < V_VTABLES)
		out->values.sites[VALUE_VTABLE] = 0;
	if (!func->extras)
		return;
	choose_values(func, target, out);
	for (const struct attachment *a = func->extras->attachments; a; a = a->next) {
		if (a->type != RECORD_BITMAP) {
			if (attachment_fits(a, out->array))
				add_uniformity(out, a);
		} else if (target->keeps_bitmaps && !func->arrays->longer &&
			   bits_set(attachment_bytes(a)) >= bits_set(out->bitmap)) {
			out->bitmap = attachment_bytes(a);
		}
	}
}

void output_func_free(struct output_func *out)
{
	free(out->chosen_values.items);
	buffer_free(&out->computed_uniformity);
}

static bool has_run(const struct func *func)
{
	for (const struct counter_array *array = func->arrays; array; array = array->longer)
		if (array->traits.pseudo_count != NOT_PSEUDO || array_sum(array))
			return true;
	for (const struct attachment *a = attachments_of(func); a; a = a->next)
		if (a->type == RECORD_BITMAP && bits_set(attachment_bytes(a)))
			return true;
	return false;
}

bool name_is_written(const struct profile *profile, name_id name, bool sparse)
{
	if (!name_has_text(name_at(profile_names(profile), name)))
		return false;
	for (const struct func *f = funcs_named(profile_counters(profile), name); f; f = f->next)
		if (f->arrays && (!sparse || has_run(f)))
			return true;
	return false;
}

struct keyed_trace {
	uint64_t key;
	const struct trace *trace;
};

static int compare_keys(const void *left, const void *right)
{
	const struct keyed_trace *a = left;
	const struct keyed_trace *b = right;

	return a->key != b->key ? COMPARE(a->key, b->key) : COMPARE(a->trace, b->trace);
}

/* A repeatable sample: the traces with the lowest hashes of their content and position. */
struct output_traces choose_traces(const struct run_store *runs, const struct instr_target *target)
{
	struct output_traces chosen = { 0 };
	ARRAY(struct keyed_trace) keyed = { 0 };

	for (size_t t = 0; t < runs->traces.count; t++) {
		const struct trace *trace = &runs->traces.items[t];
		uint64_t key = hash_pair(t, trace->weight);

		for (size_t i = 0; i < trace->length; i++)
			key = hash_pair(key, trace->functions[i]);
		if (trace->length)
			ARRAY_PUSH(keyed, (struct keyed_trace){ hash_pair(key, 0), trace });
	}
	ARRAY_SORT(keyed, compare_keys);
	/* As in LLVM, traces that are cut to nothing do not even count as seen. */
	if (target->options->longest_trace) {
		chosen.count = (size_t)min_u64(keyed.count, target->options->most_traces);
		chosen.seen = saturating_add(runs->untraced, runs->traces.count);
	}
	chosen.left_out = keyed.count - chosen.count;
	chosen.traces = allocate(chosen.count, sizeof *chosen.traces);
	for (size_t i = 0; i < chosen.count; i++) {
		chosen.traces[i] = *keyed.items[i].trace;
		if (chosen.traces[i].length > target->options->longest_trace) {
			chosen.traces[i].length = target->options->longest_trace;
			chosen.cut++;
		}
	}
	qsort(chosen.traces, chosen.count, sizeof *chosen.traces, compare_traces);
	free(keyed.items);
	return chosen;
}
