#include "io/check.h"

#include <inttypes.h>
#include <stdio.h>

#include "heap/raw_dumps.h"
#include "heap/target.h"
#include "heap/yaml.h"
#include "instr/raw.h"
#include "instr/target.h"
#include "sample/binary.h"
#include "sample/write.h"

/* What the records of a file show. */
struct findings {
	struct sink sink;
	unsigned families;
	uint32_t types; /* a bit for each */
	bool has_vtable_sites, lacks_values, has_inlined_metadata;
	struct func_traits counters;
	struct heap_traits heap;
	struct sample_traits samples;
	size_t functions;
	struct keyset heap_functions;
	char flaw[MESSAGE_SIZE];
};

static bool has(const struct findings *found, enum family family)
{
	return found->families >> family & 1;
}

static int note_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct findings *found = (struct findings *)sink;
	enum family family = record_kinds[record->type].family;

	(void)report;
	found->types |= 1U << record->type;
	if (family != FAMILY_RUNS)
		found->families |= 1U << (family == FAMILY_ACCESSES ? FAMILY_HEAP : family);
	if (record->type == RECORD_FUNC) {
		found->counters.flags |= record->traits.flags;
		found->has_vtable_sites |= record->traits.sites[VALUE_VTABLE] != 0;
		found->functions++;
	} else if (family == FAMILY_HEAP) {
		merge_heap_traits(&found->heap, &record->heap);
		keyset_add(&found->heap_functions, name_hash(&record->name));
	} else if (record->type == RECORD_SAMPLE) {
		bool is_inlined = record->own_frame + 1 < record->frame_count;

		merge_sample_traits(&found->samples, &record->sample);
		found->functions += !is_inlined;
		found->has_inlined_metadata |=
			is_inlined && (record->sample.attributes ||
				       record->frames[record->frame_count - 1].checksum);
	}
	return 0;
}

static void note_warning(void *findings, const char *kind, const char *text)
{
	((struct findings *)findings)->lacks_values |= kind == absent_values_kind;
	if (kind == flaw_kind)
		snprintf(((struct findings *)findings)->flaw, MESSAGE_SIZE, "%s", text);
}

struct description {
	struct buffer version;
	enum family family;   /* that of the format, for a file without records */
	unsigned first, last; /* releases */
};

static void narrow(struct description *d, unsigned first, unsigned last)
{
	d->first = first > d->first ? first : d->first;
	d->last = last < d->last ? last : d->last;
}

static void describe_counters(struct description *d, enum format format, struct bytes file,
			      const struct findings *found)
{
	uint32_t version = file.len < 16
				   ? 0
				   : (uint32_t)load64(file.data + 8,
						      format == FORMAT_RAW && file.data[0] == 0xff);
	origin_id origin =
		format == FORMAT_RAW ? origin_of_raw(version) : origin_of_indexed(version);

	put_format(&d->version, version ? "%s%" PRIu32 : "%s", format == FORMAT_RAW ? "raw" : "v",
		   version);
	if (origin == NO_ORIGIN || found->lacks_values)
		d->last = 0;
	else if (format == FORMAT_RAW)
		narrow(d, origins[origin].first, origins[origin].last);
	else
		narrow(d, indexed_version_release(version), NEWEST_RELEASE);
	narrow(d, first_release_with_flags(found->counters.flags), NEWEST_RELEASE);
	if (format == FORMAT_RAW && found->counters.flags & FLAG_TEMPORAL)
		narrow(d, indexed_version_release(V_TRACES), NEWEST_RELEASE);
	if (found->heap.version == NO_MEMPROF)
		return;
	put_format(&d->version, ",memprof=%d", found->heap.version);
	narrow(d, memprof_first_release(found->heap.version),
	       memprof_last_release(found->heap.version));
}

static void narrow_for_proftext(struct description *d, const struct findings *found)
{
	if (found->types >> RECORD_TRACE & 1)
		narrow(d, indexed_version_release(V_TRACES), NEWEST_RELEASE);
	if (found->types >> RECORD_BITMAP & 1 || found->counters.flags & FLAG_BYTE)
		narrow(d, indexed_version_release(V_BITMAPS), NEWEST_RELEASE);
	if (found->has_vtable_sites)
		narrow(d, indexed_version_release(V_VTABLES), NEWEST_RELEASE);
	narrow(d, first_release_with_flags(found->counters.flags), NEWEST_RELEASE);
}

/* The first release wrote a call site as a bare list, which later ones refuse. */
static void narrow_for_yaml(struct description *d, struct bytes file, const struct findings *found)
{
	bool is_later =
		found->heap.version == NEWEST_MEMPROF || bytes_find(file, "- Frames:") < file.len;
	bool is_first = bytes_find(file, "- - {") < file.len;

	narrow(d, FIRST_YAML_RELEASE + is_later, is_first ? FIRST_YAML_RELEASE : NEWEST_RELEASE);
}

static void describe_raw_heap(struct description *d, struct bytes file)
{
	static const uint8_t readers[][2] = { { 0, 0 },   { 14, 15 }, { 16, 16 },
					      { 17, 22 }, { 19, 22 }, { 22, 23 } };
	uint64_t version = file.len < 16 ? 0 : load_le64(file.data + 8);
	const uint8_t *range = readers[version < COUNT_OF(readers) ? version : 0];

	put_format(&d->version, "raw%" PRIu64, version);
	narrow(d, range[0], range[1]);
}

static void describe_sample_binary(struct description *d, struct bytes file,
				   const struct sample_traits *traits)
{
	enum { LAST_WITH_COMPACT = 16, FIRST_WITH_VERSION_104 = 23 };
	struct cursor c = cursor_over(file);
	unsigned encoding = cursor_uleb(&c, "") & 0xff;
	uint64_t version = cursor_uleb(&c, "");

	put_format(&d->version, "%s%" PRIu64,
		   encoding == BINARY_EXTENSIBLE ? "extbinary"
		   : encoding == BINARY_COMPACT  ? "compact"
						 : "binary",
		   version);
	if (version != SAMPLE_VERSION)
		narrow(d, FIRST_WITH_VERSION_104,
		       version == NEWEST_SAMPLE_VERSION ? NEWEST_RELEASE : 0);
	if (encoding == BINARY_COMPACT)
		narrow(d, OLDEST_RELEASE, LAST_WITH_COMPACT);
	if (encoding != BINARY_EXTENSIBLE)
		return;
	bool is_current = traits->layout == LAYOUT_CURRENT || !traits->layout;

	narrow(d,
	       is_current && !(traits->flags & SAMPLE_SPLIT) ? LAYOUT_CURRENT
							     : FIRST_EXTENSIBLE_RELEASE,
	       NEWEST_RELEASE);
	if (traits->flags & SAMPLE_MD5)
		narrow(d, traits->layout == LAYOUT_10 ? LAYOUT_10 + 1 : LAYOUT_12, NEWEST_RELEASE);
	if (traits->flags & SAMPLE_CS && !is_current)
		narrow(d, traits->layout, traits->layout);
	if (traits->flags & SAMPLE_PROBE && !is_current)
		narrow(d, LAYOUT_12, LAYOUT_13);
}

static void narrow_for_sample_text(struct description *d, struct bytes file,
				   const struct findings *found)
{
	if (found->samples.flags & SAMPLE_MD5)
		d->last = 0;
	if (bytes_find(file, " !Attributes:") < file.len)
		narrow(d, LAYOUT_13, NEWEST_RELEASE);
	if (found->has_inlined_metadata)
		narrow(d, LAYOUT_CURRENT, NEWEST_RELEASE);
}

static struct description describe(enum format format, struct bytes file,
				   const struct findings *found)
{
	static const char *const words[] = { [FORMAT_LINES] = "lines",
					     [FORMAT_PROFTEXT] = "proftext",
					     [FORMAT_HEAP_YAML] = "yaml",
					     [FORMAT_SAMPLE_TEXT] = "sampletext",
					     [FORMAT_SAMPLE_GCOV] = "gcov" };
	struct description d = { .first = OLDEST_RELEASE, .last = NEWEST_RELEASE };

	d.family = format >= FORMAT_SAMPLE_BINARY ? FAMILY_SAMPLES
		   : format >= FORMAT_HEAP_RAW    ? FAMILY_HEAP
						  : FAMILY_COUNTERS;
	if (format == FORMAT_RAW || format == FORMAT_INDEXED)
		describe_counters(&d, format, file, found);
	else if (format == FORMAT_HEAP_RAW)
		describe_raw_heap(&d, file);
	else if (format == FORMAT_SAMPLE_BINARY)
		describe_sample_binary(&d, file, &found->samples);
	else if (format != FORMAT_EMPTY)
		put_string(&d.version, words[format]);
	if (format <= FORMAT_LINES)
		d.last = 0;
	if (format == FORMAT_SAMPLE_TEXT)
		narrow_for_sample_text(&d, file, found);
	if (format == FORMAT_PROFTEXT)
		narrow_for_proftext(&d, found);
	if (format == FORMAT_HEAP_YAML)
		narrow_for_yaml(&d, file, found);
	narrow(&d, first_release_with_features(found->samples.flags), NEWEST_RELEASE);
	return d;
}

static void put_families(struct buffer *line, unsigned families)
{
	static const char *const words[] = { [FAMILY_COUNTERS] = "counters",
					     [FAMILY_HEAP] = "heap",
					     [FAMILY_SAMPLES] = "samples" };
	const char *separator = "\t";

	for (unsigned family = 0; family < COUNT_OF(words); family++) {
		if (families >> family & 1) {
			put_format(line, "%s%s", separator, words[family]);
			separator = "+";
		}
	}
	put_string(line, families ? "" : "\t-");
}

static void put_flags(struct buffer *line, struct findings *found)
{
	put_byte(line, '\t');
	found->samples.attributes = 0;
	if (has(found, FAMILY_COUNTERS))
		put_func_traits_but_sites(line, &found->counters);
	else if (found->samples.layout)
		put_sample_traits(line, &found->samples);
	else
		put_byte(line, '-');
}

static void put_description(struct buffer *line, enum format format, struct bytes file,
			    struct findings *found, bool is_usable)
{
	struct description d = describe(format, file, found);

	put_families(line,
		     found->families || format <= FORMAT_LINES ? found->families : 1U << d.family);
	put_format(line, "\t%s", d.version.len ? buffer_string(&d.version) : "-");
	put_flags(line, found);
	if (format == FORMAT_HEAP_RAW && !found->families)
		put_string(line, "\t-");
	else
		put_format(line, "\t%zu",
			   found->functions ? found->functions : found->heap_functions.keys.count);
	if (!is_usable || d.first > d.last)
		put_string(line, "\t-");
	else
		put_format(line, "\t%u-%u", d.first, d.last);
	buffer_free(&d.version);
}

/* Messages start with the file's name, which the line has already. */
static void put_cause(struct buffer *line, const char *message, const char *name)
{
	if (bytes_start_with(bytes_of_string(message), name) && message[strlen(name)] == ':')
		message += strlen(name) + 1;
	put_string(line, *message >= '0' && *message <= '9' ? "\tline " : "\t");
	for (message += *message == ' '; *message; message++)
		put_byte(line, (unsigned char)*message < ' ' ? '?' : *message);
}

/* Without its program, a raw heap profile can only be checked for its structure. */
static void read_all(const struct inputs *inputs, struct input *in, enum format format,
		     struct sink *sink)
{
	struct raw_dumps dumps;

	if (format != FORMAT_HEAP_RAW || programs_are_offered(inputs->programs)) {
		read_opened(inputs, in, format, sink);
	} else if (input_read_all(in) == 0) {
		raw_dumps_load(&dumps, in);
		raw_dumps_free(&dumps);
	}
}

enum verdict check_input(const struct inputs *inputs, const char *path, struct buffer *line)
{
	static const char *const words[] = { "sound", "empty", "flawed", "damaged", "unreadable" };
	struct findings found = { .sink = { .put = note_record, .resolves_hashes = true },
				  .heap.version = NO_MEMPROF };
	struct report report = { .warn = note_warning, .context = &found };
	struct name name = name_of(bytes_of_string(path));
	enum format format = FORMAT_EMPTY;
	struct input in = { 0 };

	if (input_open(&in, path, &report) == 0) {
		in.salvage = true;
		if (detect_format(&in, &format) == 0)
			read_all(inputs, &in, format, &found.sink);
	}
	enum verdict verdict = report.failure == FAILURE_FATAL ? VERDICT_UNREADABLE
			       : report.failure                ? VERDICT_DAMAGED
			       : format == FORMAT_EMPTY        ? VERDICT_EMPTY
			       : found.flaw[0]                 ? VERDICT_FLAWED
							       : VERDICT_SOUND;

	if (strcmp(path, "-") == 0)
		put_byte(line, '-');
	else
		put_name(line, &name);
	put_description(line, format, input_bytes(&in), &found, verdict != VERDICT_DAMAGED);
	put_format(line, "\t%s", words[verdict]);
	if (verdict >= VERDICT_FLAWED)
		put_cause(line, report.failure ? report.message : found.flaw, in.name);
	put_byte(line, '\n');
	input_close(&in);
	input_free(&in);
	keyset_free(&found.heap_functions);
	return verdict;
}
