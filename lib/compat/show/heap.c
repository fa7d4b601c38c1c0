#include "compat/show/heap.h"

#include <inttypes.h>

#include "compat/command.h"
#include "format/heap/data.h"
#include "format/heap/raw.h"
#include "format/heap/summary.h"
#include "format/heap/yaml_write.h"
#include "format/instr/indexed_file.h"

static void put_heap_summary(struct buffer *out, const struct heap_data *heap)
{
	static const char *const titles[HEAP_SUMMARY_FIELDS] = {
		[HEAP_CONTEXTS] = "Total contexts",
		[HEAP_COLD_CONTEXTS] = "Total cold contexts",
		[HEAP_HOT_CONTEXTS] = "Total hot contexts",
		[HEAP_LARGEST_COLD] = "Maximum cold context total size",
		[HEAP_LARGEST_WARM] = "Maximum warm context total size",
		[HEAP_LARGEST_HOT] = "Maximum hot context total size",
	};
	struct heap_summary summary =
		heap->stored_summary ? *heap->stored_summary : summarise_heap(heap);

	put_string(out, "---\n# MemProfSummary:\n");
	for (int i = 0; i < HEAP_SUMMARY_FIELDS; i++)
		put_format(out, "#   %s: %" PRIu64 "\n", titles[i], summary.fields[i]);
}

static void put_access_summary(struct buffer *out, const struct access_store *accesses)
{
	size_t counts[RECORD_TYPES] = { 0 };

	for (size_t i = 0; i < accesses->records.count; i++)
		counts[accesses->records.items[i].type]++;
	put_format(out,
		   "#   Num hot symbols and string literals: %zu\n"
		   "#   Num known cold symbols: %zu\n"
		   "#   Num known cold string literals: %zu\n",
		   counts[RECORD_ACCESS] + counts[RECORD_LITERAL], counts[RECORD_COLDDATA],
		   counts[RECORD_COLDLITERAL]);
}

static bool is_counted(const struct record *record)
{
	return record->type == RECORD_ACCESS || record->type == RECORD_LITERAL;
}

/* The most used data first, ties in the order of the file; then cold data, by name or hash. */
static int compare_accesses(const void *left, const void *right)
{
	const struct record *a = left;
	const struct record *b = right;

	if (is_counted(a) != is_counted(b))
		return is_counted(a) ? -1 : 1;
	if (is_counted(a))
		return a->count != b->count ? COMPARE(b->count, a->count)
					    : COMPARE(a->rank, b->rank);
	int order = name_compare(&a->name, &b->name);

	return order ? order : COMPARE(a->hash, b->hash);
}

static void put_heap(struct heap_data *heap, struct output *out)
{
	put_heap_summary(&out->buffer, heap);
	if (heap->accesses.records.count)
		put_access_summary(&out->buffer, &heap->accesses);
	for (uint32_t i = 0; i < heap->accesses.records.count; i++)
		heap->accesses.records.items[i].rank = i;
	ARRAY_SORT(heap->accesses.records, compare_accesses);
	heap_yaml_write(heap, &(struct name_table){ 0 }, IMITATED_RELEASE, out);
}

int show_indexed_heap(struct cli *cli, struct input *in)
{
	struct indexed_file file;
	int status = indexed_open(&file, in) < 0 ? -1 : indexed_read_sections(&file, NULL);

	if (status == 0 && !file.has_heap)
		status = report_fatal(&cli->report, "%s: there is no heap profile in it", in->name);
	if (status == 0)
		put_heap(&file.heap, &cli->output);
	indexed_close(&file);
	return status;
}

/*
 * The records of a raw profile are built here because LLVM lists them in the order of the dumps,
 * and with a call site for each address, though several may have equal frames.
 */
struct builder {
	struct heap_data data;
	struct keyset functions; /* numbered like the records */
	ARRAY(site_list) sites;  /* of each record */
	struct keyset locs;
	struct keyset calls; /* pairs of a record's number and a location's */
	frame_list frames;
	size_t stacks;
};

static bool is_listed(const struct source_loc *loc)
{
	return loc->count && !loc->in_allocator;
}

/* The first address of a context that is listed, or its depth. */
static size_t first_listed(const struct raw_context *context)
{
	size_t i = 0;

	while (i < context->depth && !is_listed(context->locs[i]))
		i++;
	return i;
}

static stack_id stack_of(struct builder *b, const struct source_loc *const *locs, size_t count)
{
	b->frames.count = 0;
	while (count--)
		if (is_listed(locs[count]))
			push_source_frames(&b->frames, locs[count], without_clone_suffixes);
	return stacks_add(&b->data.stacks, b->frames.items, b->frames.count, &b->data.names);
}

static uint32_t record_of(struct builder *b, const struct source_frame *frame)
{
	struct name name = name_of(without_clone_suffixes(frame->function));
	uint64_t function = name_table_keep(&b->data.names, &name);
	uint32_t number = keyset_add(&b->functions, function);

	if (number == b->data.records.count) {
		ARRAY_PUSH(b->data.records, (struct heap_record){ .function = function });
		ARRAY_PUSH(b->sites, (site_list){ 0 });
	}
	return number;
}

static void add_context(struct builder *b, const struct raw_context *context)
{
	size_t first = first_listed(context);

	if (first == context->depth)
		return;
	struct heap_site site = { .stack = stack_of(b, context->locs, context->depth) };

	b->stacks++;
	site_set_mib(&site, &context->mib, &b->data.arena);
	for (size_t i = 0; i < context->locs[first]->count; i++) {
		uint32_t record = record_of(b, &context->locs[first]->frames[i]);

		b->data.records.items[record].alloc_count++;
		ARRAY_PUSH(b->sites.items[record], site);
	}
}

static void add_call(struct builder *b, const struct source_loc *loc, size_t frame)
{
	uint32_t record = record_of(b, &loc->frames[frame]);
	uint64_t key = (uint64_t)record << 32 | keyset_add(&b->locs, (uintptr_t)loc);
	size_t known = b->calls.keys.count;

	if (keyset_add(&b->calls, key) < known)
		return;
	b->data.records.items[record].call_count++;
	ARRAY_PUSH(b->sites.items[record],
		   (struct heap_site){ .stack = stack_of(b, &loc, 1), .is_call = true });
}

/* Every frame calls, but for the one that allocates. */
static void add_calls(struct builder *b, const struct raw_context *context)
{
	for (size_t first = first_listed(context), at = first; at < context->depth; at++)
		for (size_t i = at == first;
		     is_listed(context->locs[at]) && i < context->locs[at]->count; i++)
			add_call(b, context->locs[at], i);
}

static void put_segment(struct buffer *out, const struct segment *segment)
{
	put_string(out, segment->build_id.len ? "  -\n    BuildId: " : "  -\n    BuildId: <None>");
	put_hex_bytes(out, segment->build_id);
	put_format(out,
		   "\n    Start: 0x%" PRIX64 "\n    End: 0x%" PRIX64 "\n    Offset: 0x%" PRIX64
		   "\n",
		   segment->start, segment->end, segment->offset);
}

static void put_overview(struct buffer *out, const struct builder *b, const struct raw_dumps *dumps)
{
	size_t contexts = 0;
	size_t allocating = 0;

	for (size_t i = 0; i < b->data.records.count; i++) {
		contexts += b->data.records.items[i].alloc_count;
		allocating += b->data.records.items[i].alloc_count != 0;
	}
	put_format(out,
		   "MemprofProfile:\n  Summary:\n    Version: %u\n    NumSegments: %zu\n"
		   "    NumMibInfo: %zu\n    NumAllocFunctions: %zu\n    NumStackOffsets: %zu\n"
		   "  Segments:\n",
		   dumps->version, dumps->segments_of_first, contexts, allocating, b->stacks);
	for (size_t i = 0; i < dumps->segments_of_first; i++)
		put_segment(out, &dumps->segments.items[i]);
}

static void put_frames(struct buffer *out, const struct heap_data *data,
		       const struct heap_site *site)
{
	for (stack_id stack = site->stack; stack != NO_STACK;
	     stack = stack_at(&data->stacks, stack)->outer) {
		const struct heap_frame *frame = innermost_frame(&data->stacks, stack);

		if (site->is_call) /* each frame looks like a site of its own */
			put_string(out, "    -\n");
		put_string(out, "      -\n        Function: ");
		put_decimal(out, frame->function);
		put_string(out, "\n        SymbolName: ");
		put_shown(out, name_table_resolve(&data->names, frame->function).text);
		put_string(out, "\n        LineOffset: ");
		put_decimal(out, frame->line);
		put_string(out, "\n        Column: ");
		put_decimal(out, frame->column);
		put_string(out, frame->inlined ? "\n        Inline: 1\n" : "\n        Inline: 0\n");
	}
}

static void put_mib(struct buffer *out, const struct heap_site *site)
{
	struct mib mib = site_mib(site);

	put_string(out, "      MemInfoBlock:\n");
	for (unsigned field = 1; field < MIB_FIELDS; field++)
		put_format(out, "        %s: %" PRIu64 "\n", mib_fields[field].name,
			   mib.values[field]);
	if (mib.histogram_len == 0)
		return;
	put_string(out, "        AccessHistogramValues:");
	for (size_t i = 0; i < mib.histogram_len; i++) {
		put_byte(out, ' ');
		put_decimal(out, mib.histogram[i]);
	}
	put_byte(out, '\n');
}

static void put_record(struct output *output, const struct heap_data *data,
		       const struct heap_record *record)
{
	const struct heap_site *sites = record_sites(data, record);
	struct buffer *out = &output->buffer;

	put_format(out, "  -\n    FunctionGUID: %" PRIu64 "\n", record->function);
	for (size_t i = 0; i < record->alloc_count + record->call_count; i++) {
		if (i == 0 || i == record->alloc_count)
			put_string(out,
				   sites[i].is_call ? "    CallSites:\n" : "    AllocSites:\n");
		if (!sites[i].is_call)
			put_string(out, "    -\n      Callstack:\n");
		put_frames(out, data, &sites[i]);
		if (!sites[i].is_call)
			put_mib(out, &sites[i]);
		output_drain(output);
	}
}

static void put_dumps(struct output *output, const struct raw_dumps *dumps)
{
	struct builder b = { 0 };

	for (size_t i = 0; i < dumps->contexts.count; i++)
		add_context(&b, &dumps->contexts.items[i]);
	for (size_t i = 0; i < dumps->contexts.count; i++)
		add_calls(&b, &dumps->contexts.items[i]);
	for (size_t i = 0; i < b.sites.count; i++) {
		b.data.records.items[i].first = b.data.sites.count;
		ARRAY_APPEND(b.data.sites, b.sites.items[i].items, b.sites.items[i].count);
		free(b.sites.items[i].items);
	}
	put_heap_summary(&output->buffer, &b.data);
	put_overview(&output->buffer, &b, dumps);
	put_string(&output->buffer, "  Records:\n");
	for (size_t i = 0; i < b.data.records.count; i++)
		put_record(output, &b.data, &b.data.records.items[i]);
	heap_data_free(&b.data);
	keyset_free(&b.functions);
	keyset_free(&b.locs);
	keyset_free(&b.calls);
	free(b.sites.items);
	free(b.frames.items);
}

int show_raw_heap(struct cli *cli, struct input *in)
{
	struct raw_dumps dumps;
	int status = heap_raw_symbolize(in, cli->inputs.programs, &dumps);

	if (status == 0)
		put_dumps(&cli->output, &dumps);
	raw_dumps_free(&dumps);
	return status;
}
