#include "format/write.h"

#include "format/heap/target.h"
#include "format/heap/yaml_write.h"
#include "format/instr/output_func.h"
#include "format/instr/write.h"
#include "format/sample/write.h"

const char *const encoding_words[ENCODINGS] = {
	[ENCODING_INDEXED] = "indexed", [ENCODING_PROFTEXT] = "proftext",
	[ENCODING_YAML] = "yaml",       [ENCODING_EXTBINARY] = "extbinary",
	[ENCODING_BINARY] = "binary",   [ENCODING_SAMPLETEXT] = "sampletext",
};

bool encoding_is_text(enum encoding encoding)
{
	return encoding == ENCODING_PROFTEXT || encoding == ENCODING_YAML ||
	       encoding == ENCODING_SAMPLETEXT;
}

static bool has_counters(const struct profile *profile)
{
	const struct target everything = { .sparse = false };

	for (name_id id = 0; id < name_table_size(profile_names(profile)); id++)
		if (name_is_written(profile, id, &everything))
			return true;
	return false;
}

/* Null if the output can hold heap records. */
static const char *lacks_heap(const struct write_options *options)
{
	if (options->encoding == ENCODING_PROFTEXT)
		return "this format has no room for heap records";
	if (options->encoding == ENCODING_YAML && options->release &&
	    options->release < FIRST_YAML_RELEASE)
		return "LLVM reads YAML from release 20";
	return options->release && options->release < FIRST_HEAP_RELEASE
		       ? "LLVM reads heap profiles from release 15"
		       : NULL;
}

static int refuse_empty(struct report *report)
{
	return report_fatal(report, "the input has no records that a compiler could use; "
				    "--allow-empty writes the profile all the same");
}

static int check_content(const struct profile *profile, const struct write_options *options,
			 struct report *report)
{
	bool yaml = options->encoding == ENCODING_YAML;
	bool counters = has_counters(profile);
	bool heap = profile_has_heap(profile);
	const char *fault = lacks_heap(options);

	if (options->md5 || options->compress)
		return report_fatal(report, "%s is for sample profiles",
				    options->md5 ? "--md5" : "--compress");
	if (options->size_limit)
		return report_fatal(report, "a size limit is for sample profiles");
	if (fault && (yaml || (heap && !counters)))
		return report_fatal(report, "%s", fault);
	if (yaml && counters && !heap)
		return report_fatal(report,
				    "YAML is for heap profiles, and the input has only counters");
	if (!counters && !heap && !options->allow_empty)
		return refuse_empty(report);
	if (fault && heap)
		report_warning(report, "wrote only the counters: %s", fault);
	if (yaml && counters)
		report_warning(report, "left out the counters: YAML has only heap records");
	return 0;
}

static int write_instrumented(const struct profile *profile, const struct write_options *options,
			      struct output *out, struct report *report)
{
	bool yaml = options->encoding == ENCODING_YAML;
	struct target target = { .release = options->release,
				 .text = encoding_is_text(options->encoding),
				 .sparse = options->sparse,
				 .most_traces = options->most_traces,
				 .longest_trace = options->longest_trace,
				 .threads = options->threads };
	struct heap_target heap_target = { options->release, options->memprof_version,
					   options->heap_schema };
	struct heap_data heap = { 0 };
	int status = check_content(profile, options, report);

	if (yaml && !heap_target.release)
		heap_target.release = NEWEST_RELEASE;
	if (status == 0 && profile_has_heap(profile) && !lacks_heap(options)) {
		status = heap_prepare(&heap, profile, heap_target, report);
		target.heap = &heap;
	}
	if (status == 0 && yaml)
		heap_yaml_write(&heap, profile_names(profile), options->release, out);
	else if (status == 0)
		status = instr_write(profile, target, out, report);
	heap_data_free(&heap);
	return status;
}

enum encoding usual_sample_encoding(unsigned release)
{
	return release && release < FIRST_EXTENSIBLE_RELEASE ? ENCODING_BINARY : ENCODING_EXTBINARY;
}

int write_profile(const struct profile *profile, const struct write_options *options,
		  struct output *out, struct report *report)
{
	struct sample_target target = { .form = SAMPLE_EXTENSIBLE,
					.release = options->release,
					.md5 = options->md5,
					.compress = options->compress,
					.size_limit = options->size_limit,
					.threads = options->threads };
	enum encoding encoding = options->encoding;
	bool samples = profile_has_samples(profile);
	bool others = has_counters(profile) || profile_has_heap(profile);

	if (samples && others)
		return report_fatal(
			report,
			"samples cannot go in one file with counters or heap records; prof-filter --type parts them");
	if (encoding != ENCODING_DEFAULT && (encoding >= ENCODING_EXTBINARY ? others : samples))
		return report_fatal(report, "the format %s is %s sample profiles",
				    encoding_words[encoding], samples ? "not for" : "only for");
	if (!samples && encoding < ENCODING_EXTBINARY)
		return write_instrumented(profile, options, out, report);
	if (!samples && !options->allow_empty)
		return refuse_empty(report);
	if (encoding == ENCODING_DEFAULT)
		encoding = usual_sample_encoding(target.release);
	if (encoding == ENCODING_SAMPLETEXT)
		target.form = SAMPLE_TEXT;
	else if (encoding == ENCODING_BINARY)
		target.form = SAMPLE_BINARY;
	return samples_write(profile, target, out, report);
}
