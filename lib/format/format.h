/* The table of formats, and telling them apart by their content. */
#ifndef FORMAT_FORMAT_H
#define FORMAT_FORMAT_H

#include "base/input.h"
#include "format/describe.h"
#include "format/reading.h"
#include "format/strays.h"
#include "format/writers.h"

struct format {
	const char *name; /* as --format spells it */
	enum family family;
	bool holds_any_family; /* then `family` is the one that LLVM's tools assume */
	bool is_text;
	bool checks_first; /* its reader gives nothing of a damaged file, unless that is salvaged */
	/* Is a file in this format? `start` has its magic number, or a text's first lines. */
	bool (*probe)(struct bytes start);
	int (*read)(const struct reading *reading);
	describer *describe;
	profile_writer *write; /* or null */
};

extern const struct format empty_format, lines_format, raw_format, indexed_format, proftext_format,
	heap_raw_format, heap_yaml_format, extbinary_format, sample_binary_format, compact_format,
	sample_text_format, sample_gcov_format, sample_gcc_format;

/* All of them, in the order of probing. */
enum { FORMATS = 13 };
extern const struct format *const formats[FORMATS];

/* These three share a magic number and a reader. */
static inline bool is_sample_binary(const struct format *format)
{
	return format == &extbinary_format || format == &sample_binary_format ||
	       format == &compact_format;
}

/* If a fresh input is compressed, even several times, replace it by its content. */
int unwrap_input(struct input *in);

/* Buffers as much of a fresh input as it needs to see, and consumes none. Failure keeps *format. */
int detect_format(struct input *in, const struct format **format);

/* Straight after detect_format: what the input seems to be if it then proves damaged, or null. */
const struct stray *suspect_stray(const struct input *in, const struct format *format);

#endif
