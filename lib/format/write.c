#include "format/write.h"

#include <assert.h>

const struct format *default_sample_format(unsigned release)
{
	return release && !release_has(release, WITH_EXTBINARY) ? &sample_binary_format
								: &extbinary_format;
}

int write_profile(const struct profile *profile, const struct write_options *options,
		  struct output *out, struct report *report)
{
	const struct format *format = options->format;
	bool samples = profile_has_samples(profile);
	bool others = has_counters_to_write(profile) || profile_has_heap(profile);

	_Static_assert(RECORD_TYPES == 22, "refuse a new type where a format cannot hold it");
	if (samples && others)
		return report_fatal(
			report,
			"samples cannot go in one file with counters or heap records; encode them separately, or split them with prof-filter --type");
	if (!format)
		format = samples ? default_sample_format(options->release) : &indexed_format;
	if (format->family == FAMILY_SAMPLES ? others : samples)
		return report_fatal(report, "the format %s is %s sample profiles", format->name,
				    samples ? "not for" : "only for");
	assert(format->write);
	return format->write(profile, options, out, report);
}
