#include "format/heap/raw.h"

#include <assert.h>

#include "model/meter.h"
#include "model/name_table.h"

enum { PAGE_SIZE_OF_MAPS = 4096, RAW_OF_17_AND_18 = 3 };

/* The program that a segment maps, or null; and what the loader added to its addresses. */
struct owner {
	struct program *program;
	uint64_t bias;
};

struct reader {
	struct input *in;
	struct programs *programs;
	struct raw_dumps *dumps;
	struct owner *owners; /* of each segment */
	struct program *first_owner;
	bool keeps_part_suffix;
};

/* Before version 3 there is no build id or bias: the first program given is the main one. */
static void assume_main_program(struct reader *r, size_t segment)
{
	struct program *program = r->programs->list.items[0];
	uint64_t text_page = program->object.text_address / PAGE_SIZE_OF_MAPS * PAGE_SIZE_OF_MAPS;
	uint64_t bias = r->dumps->segments.items[segment].start - text_page;

	r->owners[segment] =
		(struct owner){ program, program->object.position_independent ? bias : 0 };
}

static int ask_for_programs(const struct reader *r)
{
	const struct segment *first = r->dumps->segments.items;
	struct buffer id = { 0 };

	if (r->dumps->segments_of_first && first->build_id.len) {
		put_string(&id, "; the program has ");
		put_build_id(&id, first->build_id);
	}
	report_failure(
		r->in->report, FAILURE_FATAL,
		"%s: a raw heap profile has only addresses; give the program that made it with -b%s",
		r->in->name, buffer_string(&id));
	buffer_free(&id);
	return -1;
}

static int find_owners(struct reader *r)
{
	const struct segment *segments = r->dumps->segments.items;

	if (!programs_are_offered(r->programs))
		return ask_for_programs(r);
	for (size_t i = 0; i < r->dumps->segments.count; i++) {
		r->owners[i].bias = segments[i].offset;
		if (programs_find(r->programs, segments[i].build_id, object_has_debug_info,
				  &r->owners[i].program, r->in->report) < 0)
			return -1;
	}
	for (size_t i = 0; i < r->dumps->contexts.count; i++) {
		const struct raw_context *context = &r->dumps->contexts.items[i];

		if (context->version < FIRST_RAW_WITH_BUILD_IDS && context->segment_count &&
		    !r->owners[context->first_segment].program && r->programs->list.count)
			assume_main_program(r, context->first_segment);
	}
	for (size_t i = 0; i < r->dumps->segments.count && !r->first_owner; i++)
		r->first_owner = r->owners[i].program;
	if (!r->first_owner && r->dumps->contexts.count)
		return refuse_programs(r->programs, r->in,
				       r->dumps->segments.count ? segments[0].build_id
								: bytes_of(NULL, 0));
	if (r->first_owner && !r->owners[0].program)
		report_warning(
			r->in->report,
			"%s: the main program was not given with -b, so its frames are left out",
			r->in->name);
	return 0;
}

/* The location is empty if no program that was given has the address. */
static const struct source_loc *ask(const struct reader *r, const struct raw_context *context,
				    uint64_t address)
{
	static const struct source_loc unknown;

	for (size_t i = 0; i < context->segment_count; i++) {
		const struct segment *segment =
			&r->dumps->segments.items[context->first_segment + i];
		const struct owner *owner = &r->owners[context->first_segment + i];

		if (owner->program && address > segment->start && address <= segment->end)
			return symbolizer_ask(&owner->program->symbolizer, address - owner->bias);
	}
	return &unknown;
}

/* Release 17 hashes a name with its .part.N, and 18, whose raw files are the same, without. */
static bool keeps_part_suffix(const struct reader *r)
{
	if (r->dumps->version != RAW_OF_17_AND_18)
		return r->dumps->version < RAW_OF_17_AND_18;
	return r->first_owner && program_is_from_clang(r->first_owner, "17.");
}

static int symbolize(struct reader *r)
{
	if (find_owners(r) < 0)
		return -1;
	r->keeps_part_suffix = keeps_part_suffix(r);
	for (size_t c = 0; c < r->dumps->contexts.count; c++) {
		struct raw_context *context = &r->dumps->contexts.items[c];

		context->locs = (const struct source_loc **)arena_allocate(
			&r->dumps->arena, context->depth * sizeof *context->locs);
		for (size_t i = 0; i < context->depth; i++)
			context->locs[i] =
				ask(r, context, load_le64(context->addresses.data + 8 * i));
	}
	for (size_t i = 0; i < r->dumps->segments.count; i++) {
		struct program *program = r->owners[i].program;

		if (program &&
		    symbolizer_answer(&program->symbolizer, &program->object, r->in->report) < 0)
			return -1;
	}
	return 0;
}

/* From raw version 3 on, LLVM leaves the allocator's frames out of a context. */
static bool is_kept(const struct raw_context *context, size_t i)
{
	return !context->locs[i]->in_allocator || context->version < RAW_OF_17_AND_18;
}

static int check_stacks(const struct reader *r)
{
	bool has_frames = false;

	for (size_t c = 0; c < r->dumps->contexts.count; c++) {
		const struct raw_context *context = &r->dumps->contexts.items[c];
		size_t frames = 0;

		for (size_t i = 0; i < context->depth; i++)
			frames += is_kept(context, i) ? context->locs[i]->count : 0;
		if (frames > DEEPEST_HEAP_STACK)
			return damage_in_file(r->in, "a call stack of more than 10000 frames");
		has_frames |= frames != 0;
	}
	assert(r->first_owner || r->dumps->contexts.count == 0);
	if (!has_frames && r->dumps->contexts.count)
		return report_fatal(
			r->in->report,
			"%s: the debug information of %s has none of its addresses%s", r->in->name,
			r->first_owner->object.in.name,
			object_uses_zstd(&r->first_owner->object)
				? "; it is in zstd, which needs llvm-symbolizer 16 or later"
				: "");
	return 0;
}

/* Find the location of each address. Returns whether the contexts can be used. */
static bool resolve(struct reader *r)
{
	r->owners = allocate_zeroed(r->dumps->segments.count, sizeof *r->owners);
	programs_lock();
	int status = symbolize(r);

	programs_unlock();
	free(r->owners);
	return status == 0 && check_stacks(r) == 0;
}

void push_source_frames(frame_list *frames, const struct source_loc *loc,
			struct bytes (*trim)(struct bytes))
{
	for (size_t i = loc->count; i-- > 0;)
		ARRAY_PUSH(*frames, (struct frame){ .name = name_of(trim(loc->frames[i].function)),
						    .line = loc->frames[i].line_offset,
						    .column = loc->frames[i].column,
						    .inlined = i + 1 < loc->count });
}

static int put_context(const struct reader *r, const struct raw_context *context,
		       frame_list *frames, struct sink *sink)
{
	frames->count = 0;
	for (size_t i = context->depth; i-- > 0;)
		if (is_kept(context, i))
			push_source_frames(frames, context->locs[i],
					   r->keeps_part_suffix ? without_old_clone_suffix
								: without_clone_suffixes);
	if (frames->count == 0)
		return 0; /* it lies wholly in other libraries; LLVM leaves it out too */
	struct record record = { .type = RECORD_ALLOC,
				 .name = frames->items[frames->count - 1].name,
				 .frames = frames->items,
				 .frame_count = frames->count,
				 .mib = &context->mib,
				 .heap = r->dumps->traits };

	return sink_put(sink, &record, r->in->report);
}

/* The size of the names that the programs gave, each counted once. */
static uint64_t size_of_names(const struct raw_dumps *dumps)
{
	struct name_table names = { .borrows_texts = true };
	struct keyset seen = { 0 };
	uint64_t size = 0;

	for (size_t c = 0; c < dumps->contexts.count; c++) {
		const struct raw_context *context = &dumps->contexts.items[c];

		for (size_t i = 0; i < context->depth; i++) {
			const struct source_loc *loc = context->locs[i];
			size_t known = seen.keys.count;

			if (keyset_add(&seen, (uintptr_t)loc) < known)
				continue;
			for (size_t j = 0; j < loc->count; j++)
				name_table_add(&names,
					       &(struct name){ .text = loc->frames[j].function });
		}
	}
	for (name_id id = 0; id < name_table_size(&names); id++)
		size += name_at(&names, id)->text.len;
	name_table_free(&names);
	keyset_free(&seen);
	return size;
}

int heap_raw_read(const struct reading *reading)
{
	struct input *in = reading->in;
	struct raw_dumps dumps;
	struct reader r = { .in = in, .programs = reading->programs, .dumps = &dumps };
	frame_list frames = { 0 };
	bool ok = input_may_continue(in, raw_dumps_load(&dumps, in)) && r.programs && resolve(&r);

	if (ok && reading->meter)
		reading->meter->size += size_of_names(&dumps);
	for (size_t i = 0; ok && i < dumps.contexts.count; i++)
		ok = put_context(&r, &dumps.contexts.items[i], &frames, reading->sink) == 0;
	free(frames.items);
	raw_dumps_free(&dumps);
	return input_status(in);
}

int heap_raw_symbolize(struct input *in, struct programs *programs, struct raw_dumps *dumps)
{
	if (input_may_continue(in, raw_dumps_load(dumps, in)))
		resolve(&(struct reader){ .in = in, .programs = programs, .dumps = dumps });
	return input_status(in);
}
