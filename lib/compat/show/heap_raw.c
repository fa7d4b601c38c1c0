/*
 * A raw heap profile is listed as LLVM files it, which expand_records cannot do: in the order of
 * the dumps, and with a call site for each address, though several may have equal frames.
 */
#include <inttypes.h>

#include "compat/show/heap.h"
#include "format/heap/raw.h"

struct filer {
	struct heap_data data;
	struct keyset functions; /* numbered like the records */
	struct keyset places;
	struct keyset calls; /* the numbers of a function and of a place */
	site_list sites;     /* as they were met */
	frame_list frames;
	size_t stacks;
};

static bool is_listed(const struct source_place *place)
{
	return place && place->count && !place->in_allocator;
}

static struct name function_at(const struct source_place *place, size_t frame)
{
	return name_of(without_clone_suffixes(place->frames[frame].function));
}

/* The first address of a context that is listed, or the number of its addresses. */
static size_t first_listed(const struct raw_context *context)
{
	size_t i = 0;

	while (i < context->addresses.len / 8 && !is_listed(context->places[i]))
		i++;
	return i;
}

static stack_id stack_of(struct filer *f, const struct source_place *const *places, size_t count)
{
	f->frames.count = 0;
	while (count--) {
		const struct source_place *place = places[count];

		for (size_t i = is_listed(place) ? place->count : 0; i-- > 0;)
			ARRAY_PUSH(f->frames, (struct frame){ .name = function_at(place, i),
							      .line = place->frames[i].line_offset,
							      .column = place->frames[i].column,
							      .inlined = i + 1 < place->count });
	}
	return stacks_add(&f->data.stacks, f->frames.items, f->frames.count, &f->data.names);
}

static uint32_t record_of(struct filer *f, const struct source_place *place, size_t frame)
{
	struct name name = function_at(place, frame);
	uint64_t function = name_table_keep(&f->data.names, &name);
	uint32_t number = keyset_add(&f->functions, function);

	if (number == f->data.records.count)
		ARRAY_PUSH(f->data.records, (struct heap_record){ .function = function });
	return number;
}

static void file_context(struct filer *f, const struct raw_context *context)
{
	size_t count = context->addresses.len / 8;
	size_t first = first_listed(context);

	if (first == count)
		return;
	struct heap_site site = { .stack = stack_of(f, context->places, count) };

	f->stacks++;
	site_set_mib(&site, &context->mib, &f->data.arena);
	for (size_t i = 0; i < context->places[first]->count; i++) {
		site.rank = record_of(f, context->places[first], i);
		f->data.records.items[site.rank].alloc_count++;
		ARRAY_PUSH(f->sites, site);
	}
}

static void file_call(struct filer *f, const struct source_place *place, size_t frame)
{
	uint32_t record = record_of(f, place, frame);
	uint64_t key = (uint64_t)record << 32 | keyset_add(&f->places, (uintptr_t)place);
	size_t known = f->calls.keys.count;

	if (keyset_add(&f->calls, key) < known)
		return;
	f->data.records.items[record].call_count++;
	ARRAY_PUSH(f->sites, (struct heap_site){ .stack = stack_of(f, &place, 1),
						 .rank = record,
						 .is_call = true });
}

/* Every frame calls, but for the one that allocates. */
static void file_calls(struct filer *f, const struct raw_context *context)
{
	for (size_t first = first_listed(context), at = first; at < context->addresses.len / 8;
	     at++)
		for (size_t i = at == first;
		     is_listed(context->places[at]) && i < context->places[at]->count; i++)
			file_call(f, context->places[at], i);
}

/* Bring the sites of each record together, keeping their order. */
static void group_sites(struct filer *f)
{
	size_t end = 0;

	for (size_t i = 0; i < f->data.records.count; i++) {
		struct heap_record *record = &f->data.records.items[i];

		end += record->alloc_count + record->call_count;
		record->first = end;
	}
	ARRAY_EXTEND(f->data.sites, end);
	for (size_t i = f->sites.count; i-- > 0;)
		f->data.sites.items[--f->data.records.items[f->sites.items[i].rank].first] =
			f->sites.items[i];
}

static void put_segment(struct buffer *out, const struct segment *segment)
{
	put_string(out, segment->build_id.len ? "  -\n    BuildId: " : "  -\n    BuildId: <None>");
	put_hex_bytes(out, segment->build_id);
	put_format(out,
		   "\n    Start: 0x%" PRIX64 "\n    End: 0x%" PRIX64 "\n    Offset: 0x%" PRIX64
		   "\n",
		   segment->start, segment->end, segment->stored_offset);
}

static void put_overview(struct buffer *out, const struct filer *f, const struct raw_dumps *dumps)
{
	size_t contexts = 0;
	size_t allocating = 0;

	for (size_t i = 0; i < f->data.records.count; i++) {
		contexts += f->data.records.items[i].alloc_count;
		allocating += f->data.records.items[i].alloc_count != 0;
	}
	put_format(out,
		   "MemprofProfile:\n  Summary:\n    Version: %u\n    NumSegments: %zu\n"
		   "    NumMibInfo: %zu\n    NumAllocFunctions: %zu\n    NumStackOffsets: %zu\n"
		   "  Segments:\n",
		   dumps->version, dumps->segments_of_first, contexts, allocating, f->stacks);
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
		put_bytes(out, name_table_resolve(&data->names, frame->function).text);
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
	struct filer f = { 0 };

	for (size_t i = 0; i < dumps->contexts.count; i++)
		file_context(&f, &dumps->contexts.items[i]);
	for (size_t i = 0; i < dumps->contexts.count; i++)
		file_calls(&f, &dumps->contexts.items[i]);
	group_sites(&f);
	struct heap_summary summary = summarise_heap(&f.data);

	put_heap_summary(&output->buffer, &summary);
	put_overview(&output->buffer, &f, dumps);
	put_string(&output->buffer, "  Records:\n");
	for (size_t i = 0; i < f.data.records.count; i++)
		put_record(output, &f.data, &f.data.records.items[i]);
	heap_data_free(&f.data);
	keyset_free(&f.functions);
	keyset_free(&f.places);
	keyset_free(&f.calls);
	free(f.sites.items);
	free(f.frames.items);
}

int show_raw_heap(struct cli *cli, struct input *in)
{
	struct raw_dumps dumps;
	int status = heap_raw_locate(in, cli->inputs.programs, &dumps);

	if (status == 0)
		put_dumps(&cli->output, &dumps);
	raw_dumps_free(&dumps);
	return status;
}
