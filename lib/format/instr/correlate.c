#include "format/instr/correlate.h"

#include <inttypes.h>

#include "base/md5.h"
#include "format/instr/blocks.h"
#include "format/instr/correlate_debug.h"

#define RECORDS_SECTION "__llvm_covdata"
#define NAMES_SECTION "__llvm_covnames"

struct gathering {
	struct program *program;
	struct input in; /* the program's file, with our report */
	struct keyset offsets;
	ARRAY(struct raw_function) functions;
	ARRAY(struct bytes) names;
};

/* Of records that share their counters, the first is taken. */
static bool is_new(struct gathering *g, uint32_t offset)
{
	return keyset_add(&g->offsets, offset) == g->functions.count;
}

static uint64_t section_address(const struct elf *elf, const char *name)
{
	const struct elf_section *section = elf_placed_section(elf, name);

	return section ? section->address : 0;
}

static uint64_t counters_size(const struct elf *elf)
{
	const struct elf_section *section = elf_placed_section(elf, COUNTERS_SECTION);

	return section ? section->size : 0;
}

static int name_functions(struct gathering *g)
{
	struct elf *elf = &g->program->elf;
	struct name_table names = { 0 };
	struct buffer place = { 0 };
	struct input in = g->in;
	struct cursor section;

	put_format(&place, "%s: section " NAMES_SECTION, in.name);
	in.name = buffer_string(&place);
	if (elf_content(elf, elf_section(elf, NAMES_SECTION), &section, in.report) == 0)
		read_name_chunks(section, &in, &names);
	for (size_t i = 0; i < g->functions.count && input_status(&g->in) == 0; i++) {
		struct name name = name_table_resolve(&names, g->functions.items[i].name_hash);

		if (name_has_text(&name))
			ARRAY_PUSH(g->names, arena_keep(&g->program->arena, name.text));
		else
			report_failure(g->in.report, FAILURE_FATAL,
				       "%s lacks the name whose MD5 is 0x%016" PRIx64, in.name,
				       name.hash);
	}
	buffer_free(&place);
	name_table_free(&names);
	return input_status(&g->in);
}

/* The records are like those of a raw file, with the addresses that the linker gave. */
static int gather_from_sections(struct gathering *g, const struct raw_part *part)
{
	struct elf *elf = &g->program->elf;
	struct raw_part linked = { .big_endian = part->big_endian,
				   .wide = part->wide,
				   .format = part->format,
				   .counters_delta = section_address(elf, COUNTERS_SECTION),
				   .bitmap_delta = section_address(elf, BITMAPS_SECTION) };
	uint64_t size = counters_size(elf);

	if (elf_content(elf, elf_section(elf, RECORDS_SECTION), &linked.records, g->in.report) < 0)
		return -1;
	for (size_t i = 0; i < cursor_left(&linked.records) / part->format.size; i++) {
		struct raw_function function = raw_function(&linked, i);

		memset(function.sites, 0, sizeof function.sites); /* no values are written */
		if (function.counters_at < size && is_new(g, function.counters_at))
			ARRAY_PUSH(g->functions, function);
	}
	if (g->functions.count == 0 || cursor_left(&linked.records) % part->format.size)
		return report_fatal(g->in.report,
				    "%s: section " RECORDS_SECTION
				    " does not hold function records of raw version %u",
				    g->in.name, part->version);
	return name_functions(g);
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

static int gather_from_debug_information(struct gathering *g)
{
	struct probes probes = { 0 };
	struct dwarf dwarf;

	if (dwarf_open(&dwarf, &g->program->elf, g->in.report) == 0 &&
	    find_probes(&dwarf, &probes) == 0)
		add_probes(g, &probes);
	probes_free(&probes);
	dwarf_close(&dwarf);
	return input_status(&g->in);
}

static struct correlation *read_correlation(struct program *program, const struct raw_part *part)
{
	struct report report = { 0 };
	struct gathering g = { .program = program, .in = program->elf.in };
	struct arena *arena = &program->arena;
	struct correlation *made = arena_zeroed(arena, sizeof *made);

	g.in.report = &report;
	made->program = g.in.name;
	made->version = elf_section(&program->elf, RECORDS_SECTION) ? part->version : 0;
	if ((made->version ? gather_from_sections(&g, part) : gather_from_debug_information(&g)) <
	    0) {
		made->failure = arena_copy(arena, report.message, strlen(report.message) + 1);
	} else {
		made->count = g.functions.count;
		made->functions =
			arena_copy(arena, g.functions.items, made->count * sizeof *made->functions);
		made->names = arena_copy(arena, g.names.items, made->count * sizeof *made->names);
	}
	for (size_t i = 0; i < g.functions.count; i++)
		made->has_bitmaps |= g.functions.items[i].bitmap_len != 0;
	keyset_free(&g.offsets);
	free(g.functions.items);
	free(g.names.items);
	return made;
}

static const struct correlation *correlation_of(struct program *program,
						const struct raw_part *part)
{
	for (const struct correlation *known = program->correlations; known; known = known->next)
		if (known->version == 0 || known->version == part->version)
			return known;
	struct correlation *made = read_correlation(program, part);

	made->next = program->correlations;
	program->correlations = made;
	return made;
}

static bool may_have_records(const struct elf *elf)
{
	return elf_section(elf, RECORDS_SECTION) || elf_has_debug_information(elf);
}

static bool fits(const struct program *program, const struct raw_part *part)
{
	const struct elf *elf = &program->elf;
	uint64_t size = counters_size(elf);

	return elf->wide == part->wide && elf->big_endian == part->big_endian && size &&
	       (size - 1) / raw_counter_size(part) + 1 == part->counter_count;
}

/* Without a build id, the size of the counters is all that tells programs apart. */
static struct program *program_that_fits(const struct programs *programs,
					 const struct raw_part *part, const struct input *in)
{
	struct program *found = NULL;

	for (size_t i = 0; i < programs->list.count; i++) {
		struct program *program = programs->list.items[i];

		if (!fits(program, part))
			continue;
		if (found && may_have_records(&found->elf) && may_have_records(&program->elf)) {
			report_failure(
				in->report, FAILURE_FATAL,
				"%s: it has no build id, and could have been made by %s or %s",
				in->name, found->elf.in.name, program->elf.in.name);
			return NULL;
		}
		if (!found || may_have_records(&program->elf))
			found = program;
	}
	if (!found)
		report_failure(in->report, FAILURE_FATAL,
			       "%s: it has no build id, and no program given has its %" PRIu64
			       " counter%s",
			       in->name, part->counter_count, plural(part->counter_count));
	return found;
}

/* A program has one id, but for a slip in linking it. */
static struct bytes first_build_id(const struct raw_part *part)
{
	struct cursor c = part->build_ids;

	return cursor_bytes(&c, cursor_u64(&c, "a binary id"), "a binary id");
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
	struct bytes id = first_build_id(part);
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
	if (counters_size(&program->elf) == 0)
		return report_fatal(in->report, "%s: no section " COUNTERS_SECTION,
				    program->elf.in.name);
	if (!fits(program, part))
		return damage_at(in, part->start,
				 "its %" PRIu64 " counters are not those of %s, "
				 "though the build ids are the same",
				 part->counter_count, program->elf.in.name);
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
	struct input seeker = *in;

	seeker.report = &search;
	programs_lock(programs);
	struct program *program = find_program(programs, part, &seeker);
	int status = program ? take_records(part, program, in) : -1;

	programs_unlock(programs);
	if (!program)
		report_failure(in->report, unmatched, "%s", search.message);
	return status;
}
