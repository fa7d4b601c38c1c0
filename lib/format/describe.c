#include "format/describe.h"

#include <inttypes.h>

#include "base/cursor.h"
#include "format/heap/raw_dumps.h"
#include "format/instr/raw.h"
#include "format/instr/raw_gaps.h"
#include "format/instr/target.h"
#include "format/ondisk/raw_stream.h"
#include "format/sample/binary.h"
#include "format/sample/gcov.h"
#include "format/sample/write.h"

_Static_assert(WITH_CURRENT_LAYOUT == SINCE(LAYOUT_CURRENT), "a layout is named for its release");

static struct release_range since(unsigned release)
{
	return (struct release_range){ (uint8_t)release, NEWEST_RELEASE };
}

static struct release_range since_version(unsigned indexed_version)
{
	return since(indexed_version_release(indexed_version));
}

static void narrow(struct release_range *readers, bool applies, struct release_range limit)
{
	if (applies && limit.first > readers->first)
		readers->first = limit.first;
	if (applies && limit.last < readers->last)
		readers->last = limit.last;
}

static bool contains(const struct file_content *file, const char *text)
{
	return bytes_find(file->bytes, text) < file->bytes.len;
}

uint64_t version_word(struct bytes start)
{
	return start.len < 16
		       ? 0
		       : load64(start.data + 8, raw_has_magic(start) && start.data[0] == 0xff);
}

struct release_range describe_empty(const struct file_content *file, struct buffer *version)
{
	(void)file;
	(void)version;
	return NO_RELEASES;
}

struct release_range describe_lines(const struct file_content *file, struct buffer *version)
{
	put_string(version, "lines");
	return describe_empty(file, version);
}

/* LLVM takes the records from the file or from the program, never from both. */
static bool is_partly_correlated(struct bytes profile)
{
	struct input quiet = { .name = "", .report = &(struct report){ 0 } };
	struct cursor c = cursor_over(profile);
	struct raw_part part;

	return raw_part_read(&part, &c, &quiet) == 0 && records_miss_counts(&part);
}

/* LLVM goes by the first header of a file, and wants every later one aligned. */
static bool llvm_reads_whole(const struct file_content *file)
{
	struct bytes stream = file->bytes;

	for (size_t at = 0, next; at < stream.len; at = next) {
		next = stream_next_profile(stream, at);
		struct bytes profile = bytes_of(stream.data + at, next - at);
		uint64_t difference = version_word(profile) ^ version_word(stream);

		if (at % 8 || profile.len < 8 || memcmp(profile.data, stream.data, 8) != 0 ||
		    difference & ~((uint64_t)FLAGS_OF_FILE << 32) ||
		    (!file->records_own_counts && is_partly_correlated(profile)))
			return false;
	}
	return true;
}

struct release_range describe_raw(const struct file_content *file, struct buffer *version)
{
	uint32_t number = (uint32_t)version_word(after_stubs(file->bytes));
	version_id id = raw_version_id(number);
	struct release_range readers = { source_versions[id].first, source_versions[id].last };

	if (number)
		put_format(version, "raw%" PRIu32, number);
	narrow(&readers, true, since(first_release_with_flags(file->counters.flags)));
	narrow(&readers, file->counters.flags & FLAG_TEMPORAL, since_version(V_TRACES));
	narrow(&readers, !llvm_reads_whole(file), NO_RELEASES);
	return id == NO_VERSION || file->lacks_values ? NO_RELEASES : readers;
}

struct release_range describe_indexed(const struct file_content *file, struct buffer *version)
{
	uint32_t number = (uint32_t)version_word(file->bytes);
	struct release_range readers = since(first_release_with_flags(file->counters.flags));

	if (number)
		put_format(version, "v%" PRIu32, number);
	if (file->heap.version != NO_MEMPROF) {
		put_format(version, ",memprof=%d", file->heap.version);
		narrow(&readers, true, memprof_readers(file->heap.version));
	}
	if (indexed_version_id(number) == NO_VERSION || file->lacks_values)
		return NO_RELEASES;
	narrow(&readers, true, since_version(number));
	return readers;
}

struct release_range describe_proftext(const struct file_content *file, struct buffer *version)
{
	struct release_range readers = since(first_release_with_flags(file->counters.flags));

	put_string(version, "proftext");
	narrow(&readers, file->types >> RECORD_TRACE & 1, since_version(V_TRACES));
	narrow(&readers, file->types >> RECORD_BITMAP & 1, since_version(V_BITMAPS));
	narrow(&readers, file->counters.flags & FLAG_BYTE, releases_with(WITH_BYTE_HEADER));
	narrow(&readers, file->has_vtable_sites, since_version(V_VTABLES));
	return readers;
}

struct release_range describe_raw_heap(const struct file_content *file, struct buffer *version)
{
	uint64_t number = version_word(after_stubs(file->bytes));
	struct release_range readers = raw_heap_readers(number);
	struct bytes segments = heap_raw_segments(file->bytes);

	if (number)
		put_format(version, "raw%" PRIu64, number);
	/* LLVM refuses dumps whose programs were loaded at different addresses. */
	for (size_t at = 0; at < file->bytes.len; at = stream_next_profile(file->bytes, at)) {
		struct bytes dump = bytes_after(file->bytes, at);

		narrow(&readers, true, raw_heap_readers(version_word(dump)));
		narrow(&readers, !bytes_equal(heap_raw_segments(dump), segments), NO_RELEASES);
	}
	return readers;
}

struct release_range describe_yaml(const struct file_content *file, struct buffer *version)
{
	struct release_range readers = releases_with(WITH_YAML);
	struct release_range with_key = releases_with(WITH_YAML_FRAMES_KEY);

	put_string(version, "yaml");
	narrow(&readers, file->heap.version >= MEMPROF_WITH_CALLEES,
	       memprof_readers(MEMPROF_WITH_CALLEES));
	narrow(&readers, contains(file, "- Frames:"), with_key);
	/* The releases with that key refuse a call site that is a bare list. */
	if (contains(file, "- - {"))
		readers.last = (uint8_t)(with_key.first - 1);
	return readers;
}

/* What the three binary encodings of samples share. */
static struct release_range describe_encoding(const struct file_content *file, const char *name,
					      struct buffer *version)
{
	struct release_range readers = since(first_release_with_sample_flags(file->samples.flags));
	struct cursor c = cursor_over(file->bytes);

	cursor_uleb(&c, "the magic number");
	uint64_t number = cursor_uleb(&c, "the version");

	put_format(version, "%s%" PRIu64, name, number);
	narrow(&readers, number != SAMPLE_VERSION,
	       number == 104 ? releases_with(WITH_SAMPLE_VERSION_104) : NO_RELEASES);
	return readers;
}

struct release_range describe_sample_binary(const struct file_content *file, struct buffer *version)
{
	return describe_encoding(file, "binary", version);
}

struct release_range describe_compact(const struct file_content *file, struct buffer *version)
{
	struct release_range readers = describe_encoding(file, "compact", version);

	narrow(&readers, true, releases_with(WITH_COMPACT));
	return readers;
}

struct release_range describe_extbinary(const struct file_content *file, struct buffer *version)
{
	struct release_range readers = describe_encoding(file, "extbinary", version);
	uint8_t layout = file->samples.layout;
	unsigned flags = file->samples.flags;
	bool is_old = layout && layout != LAYOUT_CURRENT;

	narrow(&readers, true,
	       releases_with(is_old || flags & SAMPLE_SPLIT ? WITH_EXTBINARY
							    : WITH_CURRENT_LAYOUT));
	narrow(&readers, flags & SAMPLE_MD5,
	       releases_with(layout == LAYOUT_10 ? WITH_SAMPLE_MD5 : WITH_FIXED_MD5));
	narrow(&readers, is_old && flags & SAMPLE_CS, (struct release_range){ layout, layout });
	narrow(&readers, is_old && flags & SAMPLE_PROBE,
	       (struct release_range){ LAYOUT_12, LAYOUT_13 });
	return readers;
}

struct release_range describe_sample_text(const struct file_content *file, struct buffer *version)
{
	struct release_range readers = since(first_release_with_sample_flags(file->samples.flags));

	put_string(version, "sampletext");
	narrow(&readers, contains(file, " !Attributes:"), releases_with(WITH_ATTRIBUTES));
	narrow(&readers, file->has_inlined_metadata, releases_with(WITH_CURRENT_LAYOUT));
	return file->samples.flags & SAMPLE_MD5 ? NO_RELEASES : readers;
}

struct release_range describe_gcov(const struct file_content *file, struct buffer *version)
{
	put_string(version, "gcov");
	return since(first_release_with_sample_flags(file->samples.flags));
}

struct release_range describe_gcc(const struct file_content *file, struct buffer *version)
{
	put_format(version, "gcc%" PRIu32, gcov_version(file->bytes));
	return NO_RELEASES;
}
