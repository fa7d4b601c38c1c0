#include "format/describe.h"

#include <inttypes.h>

#include "base/cursor.h"
#include "format/heap/target.h"
#include "format/heap/yaml_write.h"
#include "format/instr/target.h"
#include "format/sample/binary.h"
#include "format/sample/write.h"

static void narrow(struct description *d, unsigned first, unsigned last)
{
	d->first = first > d->first ? first : d->first;
	d->last = last < d->last ? last : d->last;
}

static void describe_counters(struct description *d, enum format format, struct bytes file,
			      const struct findings *found)
{
	uint32_t version = (uint32_t)version_word(format, file);
	version_id source_version =
		format == FORMAT_RAW ? raw_version_id(version) : indexed_version_id(version);

	if (version)
		put_format(&d->version, "%s%" PRIu32, format == FORMAT_RAW ? "raw" : "v", version);
	if (source_version == NO_VERSION || found->lacks_values)
		d->last = 0;
	else if (format == FORMAT_RAW)
		narrow(d, source_versions[source_version].first,
		       source_versions[source_version].last);
	else
		narrow(d, indexed_version_release(version), NEWEST_RELEASE);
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
	uint64_t version = version_word(FORMAT_HEAP_RAW, file);
	const uint8_t *range = readers[version < COUNT_OF(readers) ? version : 0];

	if (version)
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

struct description describe(enum format format, struct bytes file, const struct findings *found)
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
	narrow(&d, first_release_with_flags(found->counters.flags), NEWEST_RELEASE);
	narrow(&d, first_release_with_features(found->samples.flags), NEWEST_RELEASE);
	return d;
}
