#include "io/write.h"

#include "heap/target.h"
#include "heap/yaml.h"
#include "instr/settle.h"
#include "instr/write.h"

const char *const encoding_words[ENCODINGS] = {
	[ENCODING_INDEXED] = "indexed",
	[ENCODING_PROFTEXT] = "proftext",
	[ENCODING_YAML] = "yaml",
};

bool encoding_is_text(enum encoding encoding)
{
	return encoding == ENCODING_PROFTEXT || encoding == ENCODING_YAML;
}

static bool has_counters(const struct profile *profile)
{
	const struct target everything = { .sparse = false };

	for (name_id id = 0; id < name_table_size(&profile->names); id++)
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

static int check_content(const struct profile *profile, const struct write_options *options,
			 struct report *report)
{
	bool yaml = options->encoding == ENCODING_YAML;
	bool counters = has_counters(profile);
	bool heap = profile_has_heap(profile);
	const char *fault = lacks_heap(options);

	if (fault && (yaml || (heap && !counters)))
		return report_fatal(report, "%s", fault);
	if (yaml && counters && !heap)
		return report_fatal(report,
				    "YAML is for heap profiles, and the input has only counters");
	if (!counters && !heap && !options->allow_empty)
		return report_fatal(report, "the input has no records that a compiler could use; "
					    "--allow-empty writes the profile all the same");
	if (fault && heap)
		report_warning(report, "wrote only the counters: %s", fault);
	if (yaml && counters)
		report_warning(report, "left out the counters: YAML has only heap records");
	return 0;
}

int write_profile(const struct profile *profile, const struct write_options *options,
		  struct output *out, struct report *report)
{
	bool yaml = options->encoding == ENCODING_YAML;
	struct target target = { .release = options->release,
				 .text = encoding_is_text(options->encoding),
				 .sparse = options->sparse,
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
		heap_yaml_write(&heap, &profile->names, options->release, out);
	else if (status == 0)
		status = instr_write(profile, target, out, report);
	heap_data_free(&heap);
	return status;
}
