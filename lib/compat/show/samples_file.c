#include "compat/show/samples_file.h"

#include "compat/show/samples_order.h"
#include "format/format.h"
#include "lines/parse.h"

static int read_format(struct sample_file *file, struct input *in, const struct format *format)
{
	struct profile_adder adder = profile_adder(&file->profile, in, 0);
	int status = is_sample_binary(format) ? sample_binary_outline(in, &adder, &file->outline)
		     : format == &sample_text_format ? sample_text_read(in, &adder)
		     : format == &sample_gcov_format ? sample_gcov_read(in, &adder)
		     : format == &lines_format       ? lines_read(in, &adder.sink)
						     : 0;

	adder_unlock(&adder);
	if (status == 0 && !is_sample_binary(format) && !profile_has_samples(&file->profile))
		return damage_in_file(in, "not a sample profile");
	return status;
}

/* In its text, LLVM takes a hash for a name that is made of digits. The index goes stale. */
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
	struct name_table *names = &file->profile.names;
	const struct keyset *symbols = &file->profile.samples.symbols;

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

/* The order of the file is lost when the profile is finished, so it is noted first. */
static int list_functions(struct sample_file *file, struct report *report)
{
	const struct sample_store *store = &file->profile.samples;

	for (size_t i = 0; i < store->functions.count; i++)
		ARRAY_PUSH(file->functions,
			   (struct listed_function){ .key = store->functions.items[i]->key,
						     .names = &file->profile.names });
	if (profile_finish(&file->profile, report) < 0)
		return -1;
	file->view = view_samples(store, &file->profile.names, report);
	for (size_t i = 0; i < file->functions.count; i++) {
		struct listed_function *function = &file->functions.items[i];

		function->tree = file->view.tops.items[samples_find(store, function->key)].tree;
	}
	return 0;
}

/* The functions are still in the order of the file, which contexts keep. */
static void settle_ties(struct sample_file *file)
{
	size_t count = file->functions.count;
	uint64_t *hashes = allocate(count, sizeof *hashes);

	for (size_t i = 0; i < count; i++)
		hashes[i] = name_at(&file->profile.names, file->functions.items[i].key.name)->hash;
	size_t *positions = hash_table_positions(hashes, count);

	for (size_t i = 0; i < count; i++)
		file->functions.items[i].tie =
			file->view.traits.flags & SAMPLE_CS ? i : positions[i];
	free(positions);
	free(hashes);
}

static int read_opened_file(struct sample_file *file, struct input *in, bool sections_only)
{
	const struct format *format;

	if (detect_format(in, &format) < 0 || input_read_all(in) < 0)
		return -1;
	in->verbatim = true;
	if (sections_only && is_sample_binary(format))
		return sample_binary_outline(in, NULL, &file->outline);
	if (read_format(file, in, format) < 0 || list_functions(file, in->report) < 0)
		return -1;
	if (!is_sample_binary(format)) {
		file->outline.summary = summarise_samples(&file->view, false);
		ARRAY_APPEND(file->outline.cutoffs, file->outline.summary.cutoffs, (size_t)CUTOFFS);
	}
	if (format == &sample_text_format)
		spell_hashes(&file->profile.names);
	set_symbols_apart(file, is_sample_binary(format) && file->view.traits.flags & SAMPLE_MD5);
	settle_ties(file);
	ARRAY_SORT(file->functions, compare_listed_keys);
	return 0;
}

int sample_file_read(struct sample_file *file, const char *path, bool sections_only,
		     struct report *report)
{
	struct input in = { 0 };

	*file = (struct sample_file){ 0 };
	profile_init(&file->profile);
	int status = input_open(&in, path, report);

	if (status == 0) {
		status = read_opened_file(file, &in, sections_only);
		input_close(&in);
	}
	input_free(&in);
	return status;
}

void sample_file_free(struct sample_file *file)
{
	free(file->functions.items);
	free(file->symbols.items);
	sample_outline_free(&file->outline);
	sample_view_free(&file->view);
	profile_free(&file->profile);
}

uint64_t hot_threshold(const struct sample_file *file)
{
	return least_hot_count(file->outline.cutoffs.items, file->outline.cutoffs.count);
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
