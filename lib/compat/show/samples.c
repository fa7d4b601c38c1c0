#include "compat/show/samples.h"

#include <inttypes.h>

#include "compat/advice.h"
#include "compat/show/samples_trees.h"
#include "format/sample/binary.h"
#include "format/sample/context.h"

static const char *section_name(uint64_t type)
{
	static const char *const names[] = {
		[0] = "InvalidSection",
		[SUMMARY] = "ProfileSummarySection",
		[NAMES] = "NameTableSection",
		[SYMBOLS] = "ProfileSymbolListSection",
		[OFFSETS] = "FuncOffsetTableSection",
		[METADATA] = "FunctionMetadata",
		[CONTEXTS] = "CSNameTableSection",
		[FUNCTIONS] = "LBRProfileSection",
	};

	return type < COUNT_OF(names) && names[type] ? names[type] : "UnknownSection";
}

static void put_section_flags(struct buffer *out, const struct section_entry *section)
{
	static const struct {
		unsigned type; /* 0 for any */
		uint64_t flag, unless;
		const char *word;
	} words[] = {
		{ 0, SECTION_COMPRESSED, 0, "compressed" },
		{ 0, SECTION_FLAT, 0, "flat" },
		{ NAMES, NAMES_FIXED, 0, "fixlenmd5" },
		{ NAMES, NAMES_MD5, NAMES_FIXED, "md5" },
		{ NAMES, NAMES_UNIQ, 0, "uniq" },
		{ SUMMARY, SUMMARY_PARTIAL, 0, "partial" },
		{ SUMMARY, SUMMARY_CS, 0, "context" },
		{ SUMMARY, SUMMARY_PREINLINED, 0, "preInlined" },
		{ SUMMARY, SUMMARY_FS, 0, "fs-discriminator" },
		{ OFFSETS, OFFSETS_ORDERED, 0, "ordered" },
		{ METADATA, METADATA_PROBE, 0, "probe" },
		{ METADATA, METADATA_ATTRIBUTES, 0, "attr" },
	};
	size_t start = out->len;

	for (size_t i = 0; i < COUNT_OF(words); i++)
		if ((!words[i].type || words[i].type == section->type) &&
		    (section->flags & (words[i].flag | words[i].unless)) == words[i].flag)
			put_format(out, "%s%s", out->len > start ? "," : "", words[i].word);
}

static void put_sections(struct buffer *out, const struct sample_outline *outline)
{
	uint64_t total = 0;
	uint64_t end = 0;

	for (size_t i = 0; i < outline->sections.count; i++) {
		const struct section_entry *section = &outline->sections.items[i];

		put_format(out, "%s - Offset: %" PRIu64 ", Size: %" PRIu64 ", Flags: {",
			   section_name(section->type), section->offset, section->size);
		put_section_flags(out, section);
		put_string(out, "}\n");
		total += section->size;
		end = max_u64(end, section->offset + section->size);
	}
	put_format(out,
		   "Header Size: %" PRIu64 "\nTotal Sections Size: %" PRIu64 "\nFile Size: %" PRIu64
		   "\n",
		   outline->sections.items[0].offset, total, end);
}

static void put_symbols(struct output *out, struct sample_file *file)
{
	ARRAY_SORT(file->symbols, compare_names);
	put_string(&out->buffer, "======== Dump profile symbol list ========\n");
	for (size_t i = 0; i < file->symbols.count; i++) {
		show_name_as_llvm(&out->buffer, &file->symbols.items[i]);
		put_byte(&out->buffer, '\n');
		output_drain(out);
	}
}

static void put_summary(struct buffer *out, const struct sample_outline *outline)
{
	const struct sample_summary *summary = &outline->summary;

	put_format(out,
		   "Total functions: %" PRIu64 "\nMaximum function count: %" PRIu64
		   "\nMaximum internal block count: 0\nTotal number of blocks: %" PRIu64
		   "\nTotal count: %" PRIu64 "\n",
		   summary->functions, summary->largest_head, summary->counts, summary->total);
	put_detailed_summary(out, outline->cutoffs.items, outline->cutoffs.count, summary->counts);
}

static int compare_for_listing(const void *left, const void *right)
{
	const struct listed_function *a = left;
	const struct listed_function *b = right;
	int order = COMPARE(b->tree->count, a->tree->count);

	return order ? order : compare_listed_keys(a, b);
}

static int compare_for_hot_list(const void *left, const void *right)
{
	const struct listed_function *a = left;
	const struct listed_function *b = right;
	int order = COMPARE(b->tree->count, a->tree->count);

	return order ? order : COMPARE(a->tie, b->tie);
}

static double percentage(uint64_t part, uint64_t whole)
{
	return whole ? (double)part * 100 / (double)whole : 0;
}

static void put_hot_row(struct buffer *out, const struct listed_function *function, uint64_t total)
{
	const struct sample_entry *tree = function->tree;
	bool has_head = details_of(tree)->traits.flags & SAMPLE_CS && details_of(tree)->head;
	size_t line = out->len;

	put_format(out, " %" PRIu64 " (%.2f%%)", tree->count, percentage(tree->count, total));
	pad_to_column(out, line, 24);
	put_decimal(out, sum_blocks(tree, 0).largest);
	pad_to_column(out, line, 42);
	put_decimal(out, has_head ? details_of(tree)->head : estimate_entries(tree));
	pad_to_column(out, line, 58);
	show_bare_context(out, function->key, function->names);
	put_byte(out, '\n');
}

static void put_hot_functions(struct output *out, const struct sample_file *file, uint64_t top)
{
	ARRAY(struct listed_function) hot = { 0 };
	uint64_t total = 0;
	uint64_t hot_total = 0;

	for (size_t i = 0; i < file->functions.count; i++) {
		const struct listed_function *function = &file->functions.items[i];

		total += function->tree->count;
		if (sum_blocks(function->tree, 0).largest >= file->least_hot) {
			hot_total += function->tree->count;
			ARRAY_PUSH(hot, *function);
		}
	}
	ARRAY_SORT(hot, compare_for_hot_list);
	put_format(&out->buffer,
		   "%zu out of %zu functions with profile (%.2f%%) are considered hot functions"
		   " (max sample >= %" PRIu64 ").\n",
		   hot.count, file->functions.count, percentage(hot.count, file->functions.count),
		   file->least_hot);
	put_format(&out->buffer,
		   "%" PRIu64 " out of %" PRIu64
		   " profile counts (%.2f%%) are from hot functions.\n"
		   " Total sample (%%)       Max sample        Entry sample    Function name\n",
		   hot_total, total, percentage(hot_total, total));
	for (size_t i = 0; i < hot.count && (!top || i < top); i++) {
		put_hot_row(&out->buffer, &hot.items[i], total);
		output_drain(out);
	}
	free(hot.items);
}

/* LLVM finds no context by name. For what it does not find, it lists a nameless function. */
static void put_function_named(struct cli *cli, const struct sample_file *file, const char *text)
{
	static const struct sample_entry empty[NODE_ENTRIES] = { { .kind = ENTRY_NODE,
								   .size = NODE_ENTRIES } };
	struct name nameless = name_of(bytes_of_string(""));
	struct name_table none = { .names = { &nameless, 1, 1 } };
	struct listed_function found = { .tree = empty, .names = &none };
	const struct listed_function *functions = file->functions.items;
	struct name wanted = name_of(bytes_of_string(text));

	wanted.hash = name_hash(&wanted);
	for (size_t i = 0; i < file->functions.count && !(file->view.traits.flags & SAMPLE_CS); i++)
		if (names_equal(name_at(functions[i].names, functions[i].key.name), &wanted))
			found = functions[i];
	put_sample_functions(&cli->output, &found, 1);
	note_unless_matched(text, found.tree != empty, &cli->report);
}

static int put_listing(struct cli *cli, struct sample_file *file, const struct listing *listing)
{
	struct output *out = &cli->output;
	bool json = listing->format == SHOW_JSON;

	if (listing->all_functions || !listing->function) {
		ARRAY_SORT(file->functions, compare_for_listing);
		(json ? put_sample_json : put_sample_functions)(out, file->functions.items,
								file->functions.count);
	} else if (json) {
		return report_fatal(
			&cli->report,
			"show: JSON lists all functions, so --function cannot go with it");
	} else {
		put_function_named(cli, file, listing->function);
	}
	if (listing->symbols)
		put_symbols(out, file);
	if (listing->detailed_summary)
		put_summary(&out->buffer, &file->outline);
	if (listing->hot_functions || listing->top)
		put_hot_functions(out, file, listing->top);
	return 0;
}

int show_samples(struct cli *cli, const char *path, const struct listing *listing)
{
	struct sample_file file;
	int status = sample_file_read(&file, path, listing->sections_only, &cli->report);

	if (status == 0 && !listing->sections_only)
		status = put_listing(cli, &file, listing);
	else if (status == 0 && file.outline.sections.count)
		put_sections(&cli->output.buffer, &file.outline);
	else if (status == 0)
		report_warning(&cli->report,
			       "%s has no sections to show: it is not an extensible binary profile",
			       path);
	sample_file_free(&file);
	return status;
}
