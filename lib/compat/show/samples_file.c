#include "compat/show/samples_file.h"

#include "compat/globals.h"
#include "compat/masker.h"
#include "driver/profile_file.h"
#include "format/sample/context.h"
#include "profile/adder.h"

/* Passes batches to a masker one by one, so that the functions keep the order of the file. */
struct batch_masker {
	struct sink sink;
	struct masker masker;
};

static int mask_batch(struct sink *sink, const struct sample_batch *batch, struct report *report)
{
	return sink_put_samples(&((struct batch_masker *)sink)->masker.sink, batch, report);
}

static int mask_one(struct sink *sink, const struct record *record, struct report *report)
{
	return sink_put(&((struct batch_masker *)sink)->masker.sink, record, report);
}

static int read_samples(struct sample_file *file, struct profile_file *from)
{
	const struct llvm_globals *globals = llvm_globals();
	struct sink *adder = adder_open(file->profile, 1);
	/* An extensible file says for itself whether it is flow-sensitive. */
	bool is_told = globals->flow_sensitive && from->format != &extbinary_format;
	struct batch_masker masking = { { .put = mask_one, .put_samples = mask_batch },
					masker_for(adder, globals->last_pass,
						   is_told ? SAMPLE_FS : 0) };
	struct reading reading = { .sink = globals->last_pass < LAST_PASS ? &masking.sink : adder,
				   .outline = &file->outline };
	int status = from->format->family == FAMILY_SAMPLES || from->format->holds_any_family
			     ? profile_file_read(from, reading, 1)
			     : 0;

	masker_free(&masking.masker);
	adder_close(adder);
	if (status == 0 && !is_sample_binary(from->format) && !profile_has_samples(file->profile))
		return damage_in_file(&from->in, "not a sample profile");
	return status < 0 ? -1 : profile_finish(file->profile, from->in.report);
}

/* In its text, LLVM takes a hash for a name that is made of digits. */
static void spell_hashes(struct name_table *names)
{
	struct buffer digits = { 0 };

	for (size_t i = 0; i < name_table_size(names); i++) {
		struct name *name = &names->names.items[i];

		if (name_has_text(name))
			continue;
		digits.len = 0;
		put_decimal(&digits, name->hash);
		*name = name_of(arena_keep(&names->texts, buffer_bytes(&digits)));
		name->hash = name_hash(name);
	}
	buffer_free(&digits);
}

/* A file of hashes does not learn their names from its symbol list. */
static void set_symbols_apart(struct sample_file *file, bool is_hashed)
{
	struct name_table *names = &file->names;
	const struct keyset *symbols = &profile_samples(file->profile)->symbols;

	for (size_t i = 0; i < symbols->keys.count; i++) {
		struct name *name = &names->names.items[symbols->keys.items[i]];

		ARRAY_PUSH(file->symbols, *name);
		if (is_hashed)
			*name = name_of_hash(name->hash);
	}
}

static int compare_names_of(const struct listed_function *a, const struct listed_function *b,
			    size_t frame)
{
	return name_compare(
		name_at(a->names, frame < a->key.depth ? a->key.callers[frame].name : a->key.name),
		name_at(b->names, frame < b->key.depth ? b->key.callers[frame].name : b->key.name));
}

int compare_listed_keys(const void *left, const void *right)
{
	const struct listed_function *a = left;
	const struct listed_function *b = right;

	for (size_t i = 0;; i++) {
		int order = compare_names_of(a, b, i);

		if (order)
			return order;
		if (i == a->key.depth || i == b->key.depth)
			return COMPARE(a->key.depth, b->key.depth);
		if (a->key.callers[i].location != b->key.callers[i].location)
			return COMPARE(a->key.callers[i].location, b->key.callers[i].location);
	}
}

/* In the order of the file. */
static void list_functions(struct sample_file *file, struct report *report)
{
	const struct sample_store *store = profile_samples(file->profile);
	const struct name_table *names = profile_names(file->profile);

	ARRAY_APPEND(file->names.names, names->names.items, name_table_size(names));
	ARRAY_RESERVE(file->functions, store->functions.count);
	file->functions.count = store->functions.count;
	file->view = view_samples(store, names, 1, report);
	for (size_t i = 0; i < store->functions.count; i++)
		file->functions.items[store->functions.items[i]->arrival] =
			(struct listed_function){ file->view.tops.items[i].key,
						  file->view.tops.items[i].tree, &file->names, 0 };
}

/* Later releases take the contexts that release 12 wrote for plain names. */
static void turn_contexts_into_names(struct sample_file *file)
{
	struct buffer text = { 0 };

	for (size_t i = 0; i < file->functions.count; i++) {
		struct listed_function *function = &file->functions.items[i];
		struct sample_entry *tree = arena_copy(&file->names.texts, function->tree,
						       function->tree->size * sizeof *tree);

		text.len = 0;
		put_context(&text, function->key, &file->names);
		struct name name = name_of(arena_keep(&file->names.texts, buffer_bytes(&text)));

		name.hash = name_hash(&name);
		tree->name = (name_id)file->names.names.count;
		ARRAY_PUSH(file->names.names, name);
		function->key = (struct sample_key){ .name = tree->name };
		function->tree = tree;
	}
	file->view.traits.flags &= (uint16_t)~SAMPLE_CS;
	buffer_free(&text);
}

/*
 * LLVM leaves rows that tie in the order of a hash table: that of libstdc++, on Linux. The table
 * takes the next size when it has as many items as buckets.
 */
static const uint32_t bucket_counts[] = { 13,      29,       59,       127,     257,     541,
					  1109,    2357,     5087,     10273,   20753,   42043,
					  85229,   172933,   351061,   712697,  1447153, 2938679,
					  5967347, 12117689, 24607243, 49969847 };

/*
 * Turn `items` from the order in which they enter a table to that of a walk. Within a bucket the
 * latest item comes first, and among the buckets the one whose first use was latest.
 */
static void pass_through_table(size_t *items, size_t count, const uint64_t *hashes, size_t buckets)
{
	size_t *sizes = allocate_zeroed(buckets, sizeof *sizes);
	size_t *ends = allocate_zeroed(buckets, sizeof *ends);
	size_t *walk = allocate(count, sizeof *walk);
	size_t unclaimed = count;

	for (size_t i = 0; i < count; i++)
		sizes[hashes[items[i]] % buckets]++;
	for (size_t i = 0; i < count; i++) {
		size_t bucket = (size_t)(hashes[items[i]] % buckets);

		if (sizes[bucket]) {
			ends[bucket] = unclaimed;
			unclaimed -= sizes[bucket];
			sizes[bucket] = 0;
		}
		walk[--ends[bucket]] = items[i];
	}
	memcpy(items, walk, count * sizeof *items);
	free(walk);
	free(ends);
	free(sizes);
}

/* The functions are still in the order of the file, which contexts keep. */
static void number_ties(struct sample_file *file)
{
	size_t count = file->functions.count;
	size_t hashed = file->view.traits.flags & SAMPLE_CS ? 0 : count;
	uint64_t *hashes = allocate(count, sizeof *hashes);
	size_t *items = allocate(count, sizeof *items);

	for (size_t i = 0; i < count; i++) {
		hashes[i] = name_at(&file->names, file->functions.items[i].key.name)->hash;
		items[i] = i;
	}
	/* A table that grows takes the items of the smaller one in the order of a walk. */
	for (size_t size = 0, held = 0; held < hashed && size < COUNT_OF(bucket_counts); size++) {
		held = (size_t)min_u64(hashed, bucket_counts[size]);
		pass_through_table(items, held, hashes, bucket_counts[size]);
	}
	for (size_t i = 0; i < count; i++)
		file->functions.items[items[i]].tie = i;
	free(items);
	free(hashes);
}

static int read_opened_file(struct sample_file *file, struct profile_file *from, bool sections_only)
{
	const struct format *format = from->format;

	if (sections_only && is_sample_binary(format))
		return profile_file_read(from, (struct reading){ .outline = &file->outline }, 1);
	if (read_samples(file, from) < 0)
		return -1;
	list_functions(file, from->in.report);
	if (is_sample_binary(format) && file->view.traits.layout == LAYOUT_12 &&
	    file->view.traits.flags & SAMPLE_CS)
		turn_contexts_into_names(file);
	if (!is_sample_binary(format)) {
		file->view.counts_contexts = !llvm_globals()->joins_contexts;
		file->outline.summary = summarise_samples(&file->view, false);
		ARRAY_APPEND(file->outline.cutoffs, file->outline.summary.cutoffs, (size_t)CUTOFFS);
	}
	apply_threshold((struct threshold){ .share = HOT_SHARE }, file->outline.cutoffs.items,
			file->outline.cutoffs.count, &file->least_hot);
	if (format == &sample_text_format)
		spell_hashes(&file->names);
	set_symbols_apart(file, is_sample_binary(format) && file->view.traits.flags & SAMPLE_MD5);
	number_ties(file);
	ARRAY_SORT(file->functions, compare_listed_keys);
	return 0;
}

int sample_file_read(struct sample_file *file, const char *path, bool sections_only,
		     struct report *report)
{
	struct profile_file from = { 0 };

	*file = (struct sample_file){ .profile = profile_new(false, NULL) };
	int status = profile_file_open(&from, path, DAMAGED_FAIL, report) < 0
			     ? -1
			     : read_opened_file(file, &from, sections_only);

	profile_file_close(&from);
	profile_file_free(&from);
	return status;
}

void sample_file_free(struct sample_file *file)
{
	free(file->functions.items);
	free(file->symbols.items);
	sample_outline_free(&file->outline);
	sample_view_free(&file->view);
	name_table_free(&file->names);
	profile_free(file->profile);
}

struct block_sums sum_blocks(const struct sample_entry *tree, uint64_t threshold)
{
	struct block_sums sums = { 0 };

	for (const struct sample_entry *entry = tree; entry < tree + tree->size;
	     entry = next_entry(entry)) {
		if (entry->kind != ENTRY_LINE)
			continue;
		sums.sum += entry->count;
		sums.largest = max_u64(sums.largest, entry->count);
		sums.hot += entry->count >= threshold;
	}
	return sums;
}

void pad_to_column(struct buffer *out, size_t line, size_t column)
{
	do
		put_byte(out, ' ');
	while (out->len - line < column);
}
