#include "format/instr/correlate.h"

#include <assert.h>
#include <inttypes.h>

#include "base/md5.h"
#include "format/instr/blocks.h"
#include "format/instr/correlate_debug.h"
#include "format/instr/raw_gaps.h"

struct gathering {
	struct object *object;
	struct report report;
	struct keyset offsets;
	ARRAY(struct raw_function) functions;
	text_list names;
};

/* Of records that share their counters, the first is taken. */
static bool is_new(struct gathering *g, uint32_t offset)
{
	size_t known = g->offsets.keys.count;

	return keyset_add(&g->offsets, offset) == known;
}

static void name_functions(struct gathering *g)
{
	struct object *object = g->object;
	struct name_table names = { 0 };
	struct buffer title = { 0 };
	struct input in = object->in;
	struct cursor section;

	put_format(&title, "%s: section %s", in.name, object->kind->section_names[SECTION_NAMES]);
	in.name = buffer_string(&title);
	in.report = &g->report;
	if (object_content(object, &object->sections[SECTION_NAMES], &section, in.report) == 0)
		read_name_chunks(section, &in, &names);
	for (size_t i = 0; i < g->functions.count && !g->report.failure; i++) {
		struct name name = name_table_resolve(&names, g->functions.items[i].name_hash);

		if (name_has_text(&name))
			ARRAY_PUSH(g->names, arena_keep(&object->arena, name.text));
		else
			report_failure(in.report, FAILURE_FATAL,
				       "%s lacks the name whose MD5 is 0x%016" PRIx64, in.name,
				       name.hash);
	}
	buffer_free(&title);
	name_table_free(&names);
}

/* The high halves are the loader's: Mach-O chains each pointer to the next. */
static void unpack_pointers(struct raw_part *linked, struct object *object)
{
	const struct record_format *format = &linked->format;
	size_t size = cursor_left(&linked->records);
	unsigned char *copy = arena_copy(&object->arena, section_start(&linked->records), size);

	for (size_t at = 0; size - at >= format->size; at += format->size) {
		store_le32(copy + at + format->counters + 4, 0);
		if (format->bitmap_len)
			store_le32(copy + at + format->bitmap + 4, 0);
	}
	linked->records = object_cursor(object, bytes_of(copy, size));
	linked->counters_delta &= UINT32_MAX;
	linked->bitmap_delta &= UINT32_MAX;
}

/* The records are like those of a raw file, with the addresses that the linker gave. */
static void gather_from_sections(struct gathering *g, const struct raw_part *part)
{
	struct object_section *sections = g->object->sections;
	struct raw_part linked = { .big_endian = part->big_endian,
				   .wide = part->wide,
				   .format = part->format,
				   .counters_delta = sections[SECTION_COUNTERS].address,
				   .bitmap_delta = sections[SECTION_BITMAPS].address };

	if (object_content(g->object, &sections[SECTION_RECORDS], &linked.records, &g->report) < 0)
		return;
	if (g->object->packs_pointers)
		unpack_pointers(&linked, g->object);
	for (size_t i = 0; i < cursor_left(&linked.records) / part->format.size; i++) {
		struct raw_function function = raw_function(&linked, i);

		memset(function.sites, 0, sizeof function.sites); /* no values are written */
		if (function.counters_at < sections[SECTION_COUNTERS].size &&
		    is_new(g, function.counters_at))
			ARRAY_PUSH(g->functions, function);
	}
	if (g->functions.count && cursor_left(&linked.records) % part->format.size == 0)
		name_functions(g);
	else
		report_failure(&g->report, FAILURE_FATAL,
			       "%s: section %s does not hold function records of raw version %u",
			       g->object->in.name, g->object->kind->section_names[SECTION_RECORDS],
			       part->version);
}

/* Local functions of different units can have the same name. */
static uint64_t probe_key(const struct probe *probe, uint64_t name_hash)
{
	return name_hash + probe->function.unit->start;
}

static void add_probes(struct gathering *g, const struct probes *probes)
{
	struct keyset keys = { 0 };
	size_t *bitmaps = allocate(probes->bitmaps.count, sizeof *bitmaps);

	for (size_t i = 0; i < probes->bitmaps.count; i++) {
		const struct probe *probe = &probes->bitmaps.items[i];
		uint64_t key = probe_key(probe, md5_hash(probe->name.data, probe->name.len));

		bitmaps[keyset_add(&keys, key)] = i;
	}
	for (size_t i = 0; i < probes->counters.count; i++) {
		const struct probe *probe = &probes->counters.items[i];

		if (!is_new(g, probe->offset))
			continue;
		struct raw_function function = {
			.name_hash = md5_hash(probe->name.data, probe->name.len),
			.hash = probe->hash,
			.counters_at = probe->offset,
			.counter_count = probe->count,
		};
		uint32_t id = keyset_find(&keys, probe_key(probe, function.name_hash));

		if (id < probes->bitmaps.count) {
			const struct probe *bitmap = &probes->bitmaps.items[bitmaps[id]];

			function.bitmap_at = bitmap->offset;
			function.bitmap_len = (bitmap->count - 1) / 8 + 1;
		}
		ARRAY_PUSH(g->functions, function);
		ARRAY_PUSH(g->names, probe->name);
	}
	free(bitmaps);
	keyset_free(&keys);
}

static void gather_from_dwarf(struct gathering *g, struct report *report)
{
	struct probes probes;

	if (probes_read(&probes, g->object, report) == 0)
		add_probes(g, &probes);
	probes_free(&probes);
}

/* Each unit of a program has its records in the raw file, in sections or in DWARF. */
static void gather(struct gathering *g, const struct raw_part *part)
{
	struct report quiet = { 0 };

	for (size_t i = 0; i < part->function_count; i++)
		keyset_add(&g->offsets, raw_function(part, i).counters_at);
	if (!g->object->sections[SECTION_RECORDS].has_content) {
		gather_from_dwarf(g, &g->report);
		return;
	}
	gather_from_sections(g, part);
	gap_list gaps = find_gaps(part, g->functions.items, g->functions.count);

	if (gaps.count && !g->report.failure && object_has_debug_info(g->object))
		gather_from_dwarf(g, &quiet);
	free(gaps.items);
}

static const struct correlation *correlation_of(struct program *program,
						const struct raw_part *part)
{
	for (const struct correlation *known = program->correlations; known; known = known->next)
		if ((known->version == 0 || known->version == part->version) &&
		    known->in_file == part->function_count)
			return known;
	struct gathering g = { .object = &program->object };
	struct arena *arena = &g.object->arena;
	struct correlation made = { .program = g.object->in.name,
				    .in_file = part->function_count,
				    .next = program->correlations };

	if (g.object->sections[SECTION_RECORDS].has_content)
		made.version = part->version;
	gather(&g, part);
	if (g.report.failure) {
		made.failure = arena_copy(arena, g.report.message, strlen(g.report.message) + 1);
	} else {
		assert(g.names.count == g.functions.count);
		made.count = g.functions.count;
		made.functions =
			arena_copy(arena, g.functions.items, made.count * sizeof *made.functions);
		made.names = arena_copy(arena, g.names.items, made.count * sizeof *made.names);
	}
	keyset_free(&g.offsets);
	free(g.functions.items);
	free(g.names.items);
	program->correlations = arena_copy(arena, &made, sizeof made);
	return program->correlations;
}

static bool may_have_records(const struct object *object)
{
	return !object->lacks_addresses &&
	       (object->sections[SECTION_RECORDS].has_content || object_has_debug_info(object));
}

static bool fits(const struct object *object, const struct raw_part *part)
{
	uint64_t size = object->sections[SECTION_COUNTERS].size;

	return object->wide == part->wide && object->big_endian == part->big_endian && size &&
	       (size - 1) / raw_counter_size(part) + 1 == part->counter_count;
}

/* Without a build id, the size of the counters is all that tells programs apart. */
static struct program *program_that_fits(const struct programs *programs,
					 const struct raw_part *part, const struct input *in)
{
	struct program *found = NULL;

	for (size_t i = 0; i < programs->list.count; i++) {
		struct program *program = programs->list.items[i];

		if (!fits(&program->object, part))
			continue;
		if (found && may_have_records(&found->object) &&
		    may_have_records(&program->object)) {
			report_failure(
				in->report, FAILURE_FATAL,
				"%s: it has no build id, and could have been made by %s or %s",
				in->name, found->object.in.name, program->object.in.name);
			return NULL;
		}
		if (!found || may_have_records(&program->object))
			found = program;
	}
	if (!found)
		report_failure(in->report, FAILURE_FATAL,
			       "%s: it has no build id, and no program given has its %" PRIu64
			       " counter%s",
			       in->name, part->counter_count, plural(part->counter_count));
	return found;
}

static void ask_for_program(struct bytes build_id, const struct input *in)
{
	struct buffer text = { 0 };

	put_build_id(&text, build_id);
	report_failure(in->report, FAILURE_FATAL,
		       "%s: it has counters but no names, and needs correlation with the program "
		       "that made it (%s); give that with -b%s",
		       in->name, buffer_string(&text),
		       build_id.len ? " or --debug-file-directory" : "");
	buffer_free(&text);
}

static struct program *find_program(struct programs *programs, const struct raw_part *part,
				    const struct input *in)
{
	struct cursor ids = part->build_ids; /* only a mislinked program has more than one */
	struct bytes id = cursor_bytes(&ids, cursor_u64(&ids, "a binary id"), "a binary id");
	struct program *program = NULL;

	if (programs->list.count == 0 && (id.len == 0 || !programs_are_offered(programs)))
		ask_for_program(id, in);
	else if (id.len == 0)
		program = program_that_fits(programs, part, in);
	else if (programs_find(programs, id, may_have_records, &program, in->report) == 0 &&
		 !program)
		refuse_programs(programs, in, id);
	return program;
}

static int take_records(struct raw_part *part, struct program *program, const struct input *in)
{
	const struct object *object = &program->object;

	if (object->sections[SECTION_COUNTERS].size == 0)
		return report_fatal(in->report, "%s: no section %s", object->in.name,
				    object->kind->section_names[SECTION_COUNTERS]);
	if (object->lacks_addresses)
		return report_fatal(
			in->report,
			"%s: its counters have no addresses, so it cannot correlate %s; give a linked program",
			object->in.name, in->name);
	if (!fits(object, part))
		return damage_at(in, part->start,
				 "its %" PRIu64 " counters are not those of %s, "
				 "though the build ids are the same",
				 part->counter_count, object->in.name);
	const struct correlation *records = correlation_of(program, part);

	if (records->failure)
		return report_fatal(in->report, "%s", records->failure);
	part->correlation = records;
	part->function_count = records->count;
	part->uniform.end = part->uniform.pos;
	return 0;
}

int correlate(struct raw_part *part, struct programs *programs, enum failure unmatched,
	      const struct input *in)
{
	struct report search = { 0 };
	struct input searching = *in;

	searching.report = &search;
	programs_lock();
	struct program *program = find_program(programs, part, &searching);
	int status = program ? take_records(part, program, in) : -1;

	programs_unlock();
	if (!program)
		report_failure(in->report, unmatched, "%s", search.message);
	return status;
}
