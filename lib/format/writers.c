#include "format/writers.h"

#include "format/heap/target.h"
#include "format/heap/yaml_write.h"
#include "format/instr/output_func.h"
#include "format/instr/write.h"
#include "format/sample/write.h"

#define ALLOW_EMPTY "--allow-empty writes the profile anyway"

static bool has_functions(const struct profile *profile, bool sparse)
{
	for (name_id id = 0; id < name_table_size(profile_names(profile)); id++)
		if (name_is_written(profile, id, sparse))
			return true;
	return false;
}

bool has_counters_to_write(const struct profile *profile)
{
	return has_functions(profile, false);
}

static int refuse_empty(struct report *report)
{
	return report_fatal(report,
			    "the input has no records that a compiler could use; " ALLOW_EMPTY);
}

static int refuse_sample_options(const struct write_options *options, struct report *report)
{
	const char *option = options->md5          ? "--md5"
			     : options->compress   ? "--compress"
			     : options->size_limit ? "a size limit"
						   : NULL;

	return option ? report_fatal(report, "%s is for sample profiles", option) : 0;
}

/* `no_heap` says why the output cannot hold heap records, or is null if it can. */
static int write_counters(const struct profile *profile, const struct write_options *options,
			  bool text, const char *no_heap, struct output *out, struct report *report)
{
	struct instr_target target = { .options = options, .text = text };
	bool has_counters = has_counters_to_write(profile);
	bool has_heap = profile_has_heap(profile);
	struct heap_data heap = { 0 };
	int status = 0;

	if (refuse_sample_options(options, report) < 0)
		return -1;
	if (!has_counters && !has_heap && !options->allow_empty)
		return refuse_empty(report);
	if (options->sparse && !has_heap && !options->allow_empty && !has_functions(profile, true))
		report_note(report, "no function ran, so --sparse leaves none");
	if (has_heap && no_heap && !has_counters)
		return report_fatal(report, "%s", no_heap);
	if (has_heap && no_heap) {
		report_warning(report, "wrote only the counters: %s", no_heap);
	} else if (has_heap) {
		status = heap_prepare(&heap, profile, options, report);
		target.heap = &heap;
	}
	if (status == 0)
		status = instr_write(profile, target, out, report);
	heap_data_free(&heap);
	return status;
}

int write_indexed(const struct profile *profile, const struct write_options *options,
		  struct output *out, struct report *report)
{
	bool is_too_old = options->release && !release_has(options->release, WITH_MEMPROF);

	_Static_assert(WITH_MEMPROF == SINCE(15), "the message names the release");
	return write_counters(profile, options, false,
			      is_too_old ? "LLVM reads heap profiles from release 15" : NULL, out,
			      report);
}

int write_proftext(const struct profile *profile, const struct write_options *options,
		   struct output *out, struct report *report)
{
	return write_counters(profile, options, true, "this format cannot hold heap records", out,
			      report);
}

int write_yaml(const struct profile *profile, const struct write_options *options,
	       struct output *out, struct report *report)
{
	struct write_options with_release = *options;
	bool has_counters = has_counters_to_write(profile);
	bool has_heap = profile_has_heap(profile);
	struct heap_data heap = { 0 };

	if (refuse_sample_options(options, report) < 0)
		return -1;
	with_release.release = options->release ? options->release : NEWEST_RELEASE;
	if (!release_has(with_release.release, WITH_YAML))
		return report_fatal(report, "LLVM reads YAML from release %d",
				    releases_with(WITH_YAML).first);
	if (has_counters && !has_heap)
		return report_fatal(report,
				    "YAML is for heap profiles, and the input has only counters");
	if (!has_heap && !options->allow_empty)
		return refuse_empty(report);
	if (has_counters)
		report_warning(report, "left out the counters: YAML has only heap records");
	int status = has_heap ? heap_prepare(&heap, profile, &with_release, report) : 0;

	if (status == 0)
		heap_yaml_write(&heap, profile_names(profile), options->release, out);
	heap_data_free(&heap);
	return status;
}

static int write_samples(const struct profile *profile, const struct write_options *options,
			 enum sample_form form, struct output *out, struct report *report)
{
	if (!profile_has_samples(profile) && !options->allow_empty)
		return refuse_empty(report);
	if (!profile_samples(profile)->functions.count && !options->allow_empty)
		return report_fatal(
			report,
			"the input has a symbol list but no samples, which makes every listed function cold; " ALLOW_EMPTY);
	return samples_write(profile, options, form, out, report);
}

int write_extbinary(const struct profile *profile, const struct write_options *options,
		    struct output *out, struct report *report)
{
	return write_samples(profile, options, SAMPLE_EXTENSIBLE, out, report);
}

int write_sample_binary(const struct profile *profile, const struct write_options *options,
			struct output *out, struct report *report)
{
	return write_samples(profile, options, SAMPLE_BINARY, out, report);
}

int write_sample_text(const struct profile *profile, const struct write_options *options,
		      struct output *out, struct report *report)
{
	return write_samples(profile, options, SAMPLE_TEXT, out, report);
}

int write_gcc(const struct profile *profile, const struct write_options *options,
	      struct output *out, struct report *report)
{
	return write_samples(profile, options, SAMPLE_GCC, out, report);
}
