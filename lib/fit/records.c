#include "fit/records.h"

#include "format/instr/blocks.h"
#include "format/instr/correlate_debug.h"
#include "format/instr/raw_part.h"

enum { RECORD_ALIGNMENT = 8 };

static void read_version(struct program_records *records, struct object *object)
{
	struct bytes data = object_variable(object, "__llvm_profile_raw_version");
	uint64_t word = data.len == sizeof word ? load64(data.data, object->big_endian) : 0;

	records->version = (uint32_t)word;
	records->flags = (uint32_t)(word >> 32);
}

static int read_names(struct program_records *records, struct object *object, struct report *report)
{
	struct input in = object->in;

	in.report = report;
	for (size_t i = 0; i < object->name_sections.count; i++) {
		struct cursor section;

		if (object_content(object, &object->name_sections.items[i], &section, report) < 0 ||
		    read_name_chunks(section, &in, &records->names) < 0)
			return -1;
	}
	return 0;
}

/* Fails, and adds nothing, unless `data` is only zeros and named records of this format. */
static bool take_records(struct program_records *records, const struct object *object,
			 struct bytes data, struct record_format format)
{
	size_t before = records->list.count;
	bool big = object->big_endian;
	size_t at = 0;

	while (data.len - at >= RECORD_ALIGNMENT) {
		const unsigned char *start = data.data + at;
		struct name name = name_table_resolve(&records->names, load64(start, big));

		if (name_is_unknown(&name)) {
			at += RECORD_ALIGNMENT;
			continue;
		}
		if (!name_has_text(&name) || data.len - at < format.size)
			break;
		struct fingerprint fingerprint = { load64(start + 8, big),
						   load32(start + format.counter_count, big) };

		if (fingerprint.counter_count == 0)
			break;
		ARRAY_PUSH(records->list, (struct program_record){ name, fingerprint });
		at += format.size;
	}
	if (at != data.len)
		records->list.count = before;
	return at == data.len;
}

/* The size of a record depends on the release. Exactly one size must explain all of `data`. */
static int read_records(struct program_records *records, const struct object *object,
			struct bytes data, struct report *report)
{
	size_t before = records->list.count;
	struct record_format found = { 0 };
	unsigned fitting = 0;

	for (unsigned version = OLDEST_RAW; version <= NEWEST_RAW; version++) {
		struct record_format format = raw_record_format(version, object->wide);

		if (format.size == found.size ||
		    (records->version && records->version != version) ||
		    !take_records(records, object, data, format))
			continue;
		if (records->list.count == before)
			return 0;
		records->list.count = before;
		found = format;
		fitting++;
	}
	if (fitting == 1 && take_records(records, object, data, found))
		return 0;
	return report_fatal(
		report,
		"%s: its function records do not match its names in any one raw version from %d to %d; it is damaged, newer, or made by several compilers",
		object->in.name, OLDEST_RAW, NEWEST_RAW);
}

static bool is_within(const struct object_section *section, const unsigned char *at)
{
	return section->content.len && at >= section->content.data &&
	       at < section->content.data + section->content.len;
}

/*
 * Windows linkers may merge the records into .data. They then run from the first hash of a name to
 * the record of zeros that follows the last. Coverage and correlation have such hashes too.
 */
static struct bytes merged_records(const struct program_records *records,
				   const struct object *object)
{
	size_t longest = raw_record_format(NEWEST_RAW, object->wide).size;
	struct bytes image = object->image;
	size_t first = 0;
	size_t end = 0;

	for (size_t at = 0; image.len - at >= longest; at += RECORD_ALIGNMENT) {
		const unsigned char *word = image.data + at;
		struct name name = name_table_resolve(&records->names, load_le64(word));

		if (!name_has_text(&name) || is_within(&object->sections[SECTION_COVFUN], word) ||
		    is_within(&object->sections[SECTION_RECORDS], word))
			continue;
		first = end ? first : at;
		end = at + longest;
	}
	return bytes_of(image.data + first, end - first);
}

static int read_sections(struct program_records *records, struct object *object,
			 struct report *report)
{
	static const enum section_id ids[] = { SECTION_PROF_DATA, SECTION_RECORDS };

	for (size_t i = 0; i < COUNT_OF(ids); i++) {
		struct object_section *section = &object->sections[ids[i]];
		struct cursor content;

		if (object_content(object, section, &content, report) < 0 ||
		    (cursor_left(&content) &&
		     read_records(records, object, section->content, report) < 0))
			return -1;
	}
	if (object->sections[SECTION_PROF_DATA].present ||
	    !object->sections[SECTION_PROF_NAMES].has_content)
		return 0;
	return read_records(records, object, merged_records(records, object), report);
}

static int read_debug_info(struct program_records *records, struct object *object,
			   struct report *report)
{
	struct probes probes;
	int status = probes_read(&probes, object, report);

	for (size_t i = 0; status == 0 && i < probes.counters.count; i++) {
		const struct probe *probe = &probes.counters.items[i];

		ARRAY_PUSH(records->list, (struct program_record){ name_of(probe->name),
								   { probe->hash, probe->count } });
	}
	probes_free(&probes);
	return status;
}

/* Units that were built for correlation by debug information leave counters without records. */
static bool may_have_more(const struct program_records *records, const struct object *object)
{
	uint64_t size = 0;

	for (size_t i = 0; i < records->list.count; i++)
		size += records->list.items[i].fingerprint.counter_count *
			(records->flags & FLAG_BYTE ? 1 : 8);
	return size < object->sections[SECTION_COUNTERS].size && object_has_debug_info(object);
}

int program_records_read(struct program_records *records, struct object *object,
			 struct report *report)
{
	struct report quiet = { 0 };

	*records = (struct program_records){ 0 };
	if (object->lacks_addresses || object->members.count)
		return report_fatal(report, "%s: give a linked program or a shared library",
				    object->in.name);
	read_version(records, object);
	if (read_names(records, object, report) < 0 || read_sections(records, object, report) < 0)
		return -1;
	if (records->list.count) {
		if (may_have_more(records, object))
			read_debug_info(records, object, &quiet);
		return 0;
	}
	if (object->sections[SECTION_COUNTERS].size)
		return read_debug_info(records, object, report);
	return report_fatal(
		report,
		"%s: it is not instrumented; build it with -fprofile-generate or -fprofile-instr-generate",
		object->in.name);
}

void program_records_free(struct program_records *records)
{
	free(records->list.items);
	name_table_free(&records->names);
}
