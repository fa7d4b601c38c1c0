/* Functions are paired by name or context, and their blocks by inline path and location. */
#include "compat/overlap/samples.h"

#include <inttypes.h>

#include "compat/advice.h"
#include "compat/globals.h"
#include "compat/show/samples_file.h"
#include "format/sample/context.h"
#include "ops/shares.h"

static const char *const side_names[SIDES] = { [BASE] = "base", [TEST] = "test" };

/* How many functions or blocks each side has, and how many of them both have. */
struct presence {
	uint64_t sides[SIDES], both;
};

struct samples {
	uint64_t sums[SIDES];
	uint64_t unique[SIDES]; /* in blocks that the other side lacks */
	uint64_t common;        /* the smaller count of each block */
};

struct pair {
	const struct listed_function *function; /* the test profile's, if it has one */
	struct samples samples;
	double distance, similarity;
};

struct comparison {
	const struct overlap_request *request;
	const struct sample_file *files; /* one for each side */
	struct samples samples;
	double similarity;
	struct presence functions, hot_functions, hot_blocks;
	ARRAY(struct pair) details;
	ref_list refs;
	struct buffer name;
};

static void count_in(struct presence *presence, bool in_base, bool in_test, uint64_t count)
{
	presence->sides[BASE] += in_base ? count : 0;
	presence->sides[TEST] += in_test ? count : 0;
	presence->both += in_base && in_test ? count : 0;
}

/* Add the two counts of one block. If a count is hot, it stands for `blocks` hot blocks. */
static void add_block(struct comparison *c, struct pair *pair, const uint64_t counts[SIDES],
		      uint64_t blocks)
{
	double sums[SIDES] = { (double)pair->samples.sums[BASE], (double)pair->samples.sums[TEST] };

	pair->samples.common += min_u64(counts[BASE], counts[TEST]);
	pair->distance += share_moved(counts[BASE], counts[TEST], sums);
	count_in(&c->hot_blocks, counts[BASE] >= c->files[BASE].least_hot,
		 counts[TEST] >= c->files[TEST].least_hot, blocks);
}

/* Add a line or a function that the other side lacks. A function is taken as one block. */
static void add_unique(struct comparison *c, struct pair *pair, int side,
		       const struct sample_entry *entry)
{
	struct block_sums sums = sum_blocks(entry, c->files[side].least_hot);
	uint64_t counts[SIDES] = { 0 };

	counts[side] = sums.sum;
	pair->samples.unique[side] += sums.sum;
	add_block(c, pair, counts, entry->kind == ENTRY_LINE ? 1 : sums.hot);
}

/* Push a node's lines and inlined functions, in order. Returns where they end. */
static size_t push_blocks(struct comparison *c, int side, const struct sample_entry *node)
{
	size_t end = list_in_order(children_of(node), &c->files[side].names, &c->refs);

	for (size_t i = end; i < c->refs.count; i++)
		if (c->refs.items[i].entry->kind == ENTRY_LINE ||
		    c->refs.items[i].entry->kind == ENTRY_NODE)
			c->refs.items[end++] = c->refs.items[i];
	c->refs.count = end;
	return end;
}

static int compare_sample_entries(const struct comparison *c, const struct sample_entry *base,
				  const struct sample_entry *test)
{
	if (base->kind != test->kind)
		return base->kind == ENTRY_LINE ? -1 : 1;
	if (base->location != test->location || base->kind == ENTRY_LINE)
		return COMPARE(base->location, test->location);
	return name_compare(name_at(&c->files[BASE].names, base->name),
			    name_at(&c->files[TEST].names, test->name));
}

static void add_nodes(struct comparison *c, struct pair *pair, const struct sample_entry *base_node,
		      const struct sample_entry *test_node)
{
	size_t first = c->refs.count;
	size_t middle = push_blocks(c, BASE, base_node);
	size_t end = push_blocks(c, TEST, test_node);

	for (size_t b = first, t = middle; b < middle || t < end;) {
		const struct entry_ref *refs = c->refs.items;
		int order = b == middle ? 1
			    : t == end  ? -1
					: compare_sample_entries(c, refs[b].entry, refs[t].entry);

		if (order < 0)
			add_unique(c, pair, BASE, refs[b++].entry);
		else if (order > 0)
			add_unique(c, pair, TEST, refs[t++].entry);
		else if (refs[b].entry->kind == ENTRY_NODE)
			add_nodes(c, pair, refs[b++].entry, refs[t++].entry);
		else
			add_block(c, pair,
				  (uint64_t[]){ refs[b++].entry->count, refs[t++].entry->count },
				  1);
	}
	c->refs.count = first;
}

static double weight_on(const struct comparison *c, const struct pair *pair, int side)
{
	return share_of(pair->samples.sums[side], (double)c->samples.sums[side]);
}

static bool wants_details(struct comparison *c, const struct pair *pair)
{
	c->name.len = 0;
	if (c->request->function)
		put_bare_context(&c->name, pair->function->key, pair->function->names);
	return pair->similarity < c->request->similarity_cutoff ||
	       name_is_requested(c->request, buffer_bytes(&c->name));
}

/* One of the two may be null. */
static void add_function(struct comparison *c, const struct listed_function *base,
			 const struct listed_function *test)
{
	struct pair pair = { .function = test ? test : base };
	struct block_sums in_base = base ? sum_blocks(base->tree, 0) : (struct block_sums){ 0 };
	struct block_sums in_test = test ? sum_blocks(test->tree, 0) : (struct block_sums){ 0 };

	assert(pair.function);
	pair.samples.sums[BASE] = in_base.sum;
	pair.samples.sums[TEST] = in_test.sum;
	if (base && test) {
		double shares[SIDES] = { weight_on(c, &pair, BASE), weight_on(c, &pair, TEST) };

		add_nodes(c, &pair, base->tree, test->tree);
		pair.similarity = function_similarity(pair.distance, shares);
		c->similarity += pair.similarity * function_weight(shares);
	} else {
		add_unique(c, &pair, base ? BASE : TEST, pair.function->tree);
	}
	c->samples.common += pair.samples.common;
	c->samples.unique[BASE] += pair.samples.unique[BASE];
	c->samples.unique[TEST] += pair.samples.unique[TEST];
	count_in(&c->functions, base, test, 1);
	count_in(&c->hot_functions, base && in_base.largest >= c->files[BASE].least_hot,
		 test && in_test.largest >= c->files[TEST].least_hot, 1);
	if (test &&
	    (in_test.largest >= c->request->value_cutoff || (base && wants_details(c, &pair))))
		ARRAY_PUSH(c->details, pair);
}

static void add_functions(struct comparison *c)
{
	size_t base_count = c->files[BASE].functions.count;
	size_t test_count = c->files[TEST].functions.count;
	const struct listed_function *base = c->files[BASE].functions.items;
	const struct listed_function *test = c->files[TEST].functions.items;

	for (size_t b = 0, t = 0; b < base_count || t < test_count;) {
		int order = b == base_count   ? 1
			    : t == test_count ? -1
					      : compare_listed_keys(&base[b], &test[t]);

		add_function(c, order <= 0 ? &base[b] : NULL, order >= 0 ? &test[t] : NULL);
		b += order <= 0;
		t += order >= 0;
	}
}

static double percent(uint64_t part, uint64_t whole)
{
	return share_of(part, (double)whole) * 100;
}

static double percent_in_common(const uint64_t sides[SIDES], uint64_t common)
{
	return percent(common, sides[BASE] + sides[TEST] - common);
}

static void put_presence(struct buffer *out, const struct presence *presence, const char *title,
			 const char *things)
{
	put_format(out, "  %s overlap: %.3f%%\n", title,
		   percent_in_common(presence->sides, presence->both));
	put_format(out, "    overlap %s: %" PRIu64 "\n", things, presence->both);
	for (int side = 0; side < SIDES; side++)
		put_format(out, "    %s unique in %s profile: %" PRIu64 "\n", things,
			   side_names[side], presence->sides[side] - presence->both);
}

static void put_program(struct buffer *out, const struct comparison *c)
{
	const struct samples *samples = &c->samples;

	put_overlap_heading(out, c->request);
	put_format(out, "  Whole program profile similarity: %.3f%%\n", c->similarity * 100);
	put_format(out, "  Whole program sample overlap: %.3f%%\n",
		   percent_in_common(samples->sums, samples->common));
	for (int side = 0; side < SIDES; side++)
		put_format(out, "    percentage of samples unique in %s profile: %.3f%%\n",
			   side_names[side], percent(samples->unique[side], samples->sums[side]));
	for (int side = 0; side < SIDES; side++)
		put_format(out, "    total samples in %s profile: %" PRIu64 "\n", side_names[side],
			   samples->sums[side]);
	put_presence(out, &c->functions, "Function", "functions");
	put_presence(out, &c->hot_functions, "Hot-function", "hot functions");
	put_presence(out, &c->hot_blocks, "Hot-block", "hot blocks");
}

static void put_row(struct buffer *out, const struct comparison *c, const struct pair *pair)
{
	static const size_t columns[] = { 15, 30, 43, 53, 67, 81, 96, 111 };
	const struct samples *samples = &pair->samples;
	const double percentages[] = {
		weight_on(c, pair, BASE) * 100,
		weight_on(c, pair, TEST) * 100,
		pair->similarity * 100,
		percent_in_common(samples->sums, samples->common),
		percent(samples->unique[BASE], samples->sums[BASE]),
		percent(samples->unique[TEST], samples->sums[TEST]),
	};
	size_t line = out->len;

	for (size_t i = 0; i < COUNT_OF(columns); i++) {
		if (i < COUNT_OF(percentages))
			put_format(out, "%.2f%%", percentages[i]);
		else
			put_decimal(out, samples->sums[i - COUNT_OF(percentages)]);
		pad_to_column(out, line, columns[i]);
	}
	show_bare_context(out, pair->function->key, pair->function->names);
	put_byte(out, '\n');
}

static int compare_rows(const void *left, const void *right)
{
	const struct pair *a = left;
	const struct pair *b = right;

	return a->samples.sums[BASE] != b->samples.sums[BASE]
		       ? COMPARE(b->samples.sums[BASE], a->samples.sums[BASE])
		       : COMPARE(a->function->tie, b->function->tie);
}

static void put_details(struct output *out, struct comparison *c)
{
	if (c->details.count)
		put_string(&out->buffer,
			   "Function-level details:\n"
			   "Base weight    Test weight    Similarity   Overlap   Base unique   "
			   "Test unique   Base samples   Test samples   Function name\n");
	ARRAY_SORT(c->details, compare_rows);
	for (size_t i = 0; i < c->details.count; i++) {
		put_row(&out->buffer, c, &c->details.items[i]);
		output_drain(out);
	}
}

static void put_report(struct output *out, const struct overlap_request *request,
		       const struct sample_file files[SIDES])
{
	struct comparison c = { .request = request, .files = files };

	for (int side = 0; side < SIDES; side++) {
		for (size_t i = 0; i < files[side].functions.count; i++)
			c.samples.sums[side] +=
				sum_blocks(files[side].functions.items[i].tree, 0).sum;
		if (c.samples.sums[side] == 0)
			put_format(&out->buffer, "Sum of sample counts for profile %s is 0.\n",
				   request->paths[side]);
	}
	if (c.samples.sums[BASE] == 0 || c.samples.sums[TEST] == 0)
		return;
	add_functions(&c);
	put_program(&out->buffer, &c);
	put_details(out, &c);
	free(c.details.items);
	free(c.refs.items);
	buffer_free(&c.name);
}

static int check_kinds(const struct overlap_request *request, const struct sample_file files[SIDES],
		       struct report *report)
{
	unsigned base = files[BASE].view.traits.flags;
	unsigned differing = (base ^ files[TEST].view.traits.flags) & (SAMPLE_PROBE | SAMPLE_CS);
	unsigned flag = differing & SAMPLE_PROBE ? SAMPLE_PROBE : SAMPLE_CS;

	if (!differing)
		return 0;
	return report_fatal(report, "cannot compare %s, which has %s, with %s, which has none",
			    request->paths[base & flag ? BASE : TEST],
			    flag == SAMPLE_PROBE ? "probes" : "contexts",
			    request->paths[base & flag ? TEST : BASE]);
}

static bool has_requested(const struct overlap_request *request, const struct sample_file *file)
{
	struct buffer name = { 0 };
	bool found = false;

	for (size_t i = 0; i < file->functions.count && request->function && !found; i++) {
		name.len = 0;
		put_bare_context(&name, file->functions.items[i].key,
				 file->functions.items[i].names);
		found = name_is_requested(request, buffer_bytes(&name));
	}
	buffer_free(&name);
	return found;
}

int overlap_samples(struct cli *cli, const struct overlap_request *request)
{
	struct sample_file files[SIDES] = { 0 };
	int status = 0;

	for (int side = 0; side < SIDES && status == 0; side++) {
		struct sample_file *file = &files[side];

		status = sample_file_read(file, request->paths[side], false, &cli->report);
		if (status == 0 && file->outline.cutoffs.count)
			status = find_hot_count(file->outline.cutoffs.items,
						file->outline.cutoffs.count, &file->least_hot,
						&cli->report);
	}
	if (status == 0)
		status = check_kinds(request, files, &cli->report);
	if (status == 0) {
		note_unless_matched(request->function, has_requested(request, &files[TEST]),
				    &cli->report);
		put_report(&cli->output, request, files);
	}
	for (int side = 0; side < SIDES; side++)
		sample_file_free(&files[side]);
	return status;
}
