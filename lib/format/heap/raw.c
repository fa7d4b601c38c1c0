#include "format/heap/raw.h"

enum { PAGE_SIZE_OF_MAPS = 4096, RAW_OF_17_AND_18 = 3 };

struct reader {
	struct input *in;
	struct programs *programs;
	struct raw_dumps dumps;
	struct program **owners; /* of each segment, or null */
	const struct program *first_owner;
	bool keeps_part_suffix;
	frame_list frames;
};

/* Before version 3 there are no build ids, and `bias` holds a file offset. */
static void place_main_program(struct reader *r, size_t first)
{
	struct segment *segment = &r->dumps.segments.items[first];
	const struct elf *elf = &r->programs->list.items[0]->elf;

	r->owners[first] = r->programs->list.items[0];
	segment->bias =
		elf->position_independent
			? segment->start - elf->text_address / PAGE_SIZE_OF_MAPS * PAGE_SIZE_OF_MAPS
			: 0;
}

static int find_owners(struct reader *r)
{
	const struct segment *segments = r->dumps.segments.items;

	if (!programs_are_offered(r->programs))
		return report_fatal(
			r->in->report,
			"%s: a raw heap profile has only addresses; give the program that made it with -b",
			r->in->name);
	for (size_t i = 0; i < r->dumps.segments.count; i++)
		if (programs_find(r->programs, segments[i].build_id, elf_has_debug_information,
				  &r->owners[i], r->in->report) < 0)
			return -1;
	for (size_t i = 0; i < r->dumps.contexts.count; i++) {
		const struct raw_context *context = &r->dumps.contexts.items[i];

		if (context->version < FIRST_RAW_WITH_BUILD_IDS && context->segment_count &&
		    !r->owners[context->first_segment] && r->programs->list.count)
			place_main_program(r, context->first_segment);
	}
	for (size_t i = 0; i < r->dumps.segments.count; i++)
		if (!r->first_owner)
			r->first_owner = r->owners[i];
	if (!r->first_owner && r->dumps.contexts.count)
		return refuse_programs(r->programs, r->in,
				       r->dumps.segments.count ? segments[0].build_id
							       : bytes_of(NULL, 0));
	if (r->first_owner && !r->owners[0])
		report_warning(
			r->in->report,
			"%s: the main program was not given with -b, so its frames are left out",
			r->in->name);
	return 0;
}

/* The program that has address `i` of a context, or null; and the address's number there. */
static struct program *ask(const struct reader *r, const struct raw_context *context, size_t i,
			   uint32_t *number)
{
	uint64_t address = load_le64(context->addresses.data + 8 * i);

	for (size_t s = context->first_segment; s < context->first_segment + context->segment_count;
	     s++) {
		const struct segment *segment = &r->dumps.segments.items[s];

		if (r->owners[s] && address > segment->start && address <= segment->end) {
			*number =
				symbolizer_ask(&r->owners[s]->symbolizer, address - segment->bias);
			return r->owners[s];
		}
	}
	return NULL;
}

/* Release 17 hashes a name with its .part.N, and 18, whose raw files are the same, without. */
static int find_suffix_rule(struct reader *r)
{
	text_list texts = { 0 };
	int status = r->dumps.version == RAW_OF_17_AND_18 && r->dumps.segments.count && r->owners[0]
			     ? program_strings(r->owners[0], &texts, r->in->report)
			     : 0;

	r->keeps_part_suffix = r->dumps.version < RAW_OF_17_AND_18;
	for (size_t i = 0; i < texts.count; i++)
		r->keeps_part_suffix |=
			bytes_find(texts.items[i], "clang version 17.") < texts.items[i].len;

	free(texts.items);
	return status;
}

static int symbolize(struct reader *r)
{
	uint32_t number;

	if (find_owners(r) < 0 || find_suffix_rule(r) < 0)
		return -1;
	for (size_t c = 0; c < r->dumps.contexts.count; c++)
		for (size_t i = 0; i < r->dumps.contexts.items[c].addresses.len / 8; i++)
			ask(r, &r->dumps.contexts.items[c], i, &number);
	for (size_t i = 0; i < r->dumps.segments.count; i++) {
		struct program *program = r->owners[i];

		if (program &&
		    symbolizer_answer(&program->symbolizer, &program->elf, r->in->report) < 0)
			return -1;
	}
	return 0;
}

static struct name function_name(const struct reader *r, struct bytes text)
{
	return name_of(r->keeps_part_suffix ? without_old_clone_suffix(text)
					    : without_clone_suffixes(text));
}

static const struct source_place *place_of(const struct reader *r,
					   const struct raw_context *context, size_t i)
{
	uint32_t number;
	const struct program *program = ask(r, context, i, &number);

	return program ? &program->symbolizer.places.items[number] : NULL;
}

static void keep_places(struct reader *r)
{
	for (size_t c = 0; c < r->dumps.contexts.count; c++) {
		struct raw_context *context = &r->dumps.contexts.items[c];
		size_t count = context->addresses.len / 8;

		context->places = (const struct source_place **)arena_allocate(
			&r->dumps.arena, count * sizeof *context->places);
		for (size_t i = 0; i < count; i++)
			context->places[i] = place_of(r, context, i);
	}
}

static void list_frames(struct reader *r, const struct raw_context *context)
{
	r->frames.count = 0;
	for (size_t i = context->addresses.len / 8; i-- > 0;) {
		const struct source_place *place = place_of(r, context, i);

		if (!place || (place->in_allocator && context->version >= RAW_OF_17_AND_18))
			continue;
		for (size_t j = place->count; j-- > 0;)
			ARRAY_PUSH(r->frames, (struct frame){ .name = function_name(
								      r, place->frames[j].function),
							      .line = place->frames[j].line_offset,
							      .column = place->frames[j].column,
							      .inlined = j + 1 < place->count });
	}
}

/* Contexts that lie wholly in other libraries are left out, as they are by LLVM. */
static int put_contexts(struct reader *r, struct sink *sink)
{
	size_t count = 0;

	for (size_t i = 0; i < r->dumps.contexts.count; i++) {
		list_frames(r, &r->dumps.contexts.items[i]);
		if (r->frames.count == 0)
			continue;
		if (r->frames.count > DEEPEST_HEAP_STACK)
			return damage_in_file(r->in, "a call stack of more than 10000 frames");
		struct record record = { .type = RECORD_ALLOC,
					 .name = r->frames.items[r->frames.count - 1].name,
					 .frames = r->frames.items,
					 .frame_count = r->frames.count,
					 .mib = &r->dumps.contexts.items[i].mib,
					 .heap = r->dumps.traits };

		if (sink_put(sink, &record, r->in->report) < 0)
			return -1;
		count++;
	}
	if (count == 0 && r->dumps.contexts.count)
		return report_fatal(r->in->report,
				    "%s: the debug information of %s has none of its addresses",
				    r->in->name, r->first_owner->elf.in.name);
	return 0;
}

/* Without a sink, the places are kept. */
static int read_raw(struct input *in, struct programs *programs, struct sink *sink,
		    struct raw_dumps *dumps)
{
	struct reader r = { .in = in, .programs = programs };
	struct sink trial = null_sink();

	if (input_may_continue(in, raw_dumps_load(&r.dumps, in))) {
		r.owners = (struct program **)allocate_zeroed(r.dumps.segments.count,
							      sizeof *r.owners);
		programs_lock(programs);
		if (symbolize(&r) == 0 && put_contexts(&r, &trial) == 0) {
			if (sink)
				put_contexts(&r, sink);
			else
				keep_places(&r);
		}
		programs_unlock(programs);
	}
	free((void *)r.owners);
	free(r.frames.items);
	*dumps = r.dumps;
	return input_status(in);
}

int heap_raw_read(struct input *in, struct programs *programs, struct sink *sink)
{
	struct raw_dumps dumps;
	int status = read_raw(in, programs, sink, &dumps);

	raw_dumps_free(&dumps);
	return status;
}

int heap_raw_locate(struct input *in, struct programs *programs, struct raw_dumps *dumps)
{
	return read_raw(in, programs, NULL, dumps);
}
