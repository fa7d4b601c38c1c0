#include "io/write.h"

#include "instr/settle.h"
#include "instr/write.h"

const char *const encoding_words[ENCODINGS] = {
	[ENCODING_INDEXED] = "indexed",
	[ENCODING_PROFTEXT] = "proftext",
};

bool encoding_is_text(enum encoding encoding)
{
	return encoding == ENCODING_PROFTEXT;
}

static bool has_counters(const struct profile *profile)
{
	const struct target everything = { .sparse = false };

	for (name_id id = 0; id < name_table_size(&profile->names); id++)
		if (name_is_written(profile, id, &everything))
			return true;
	return false;
}

int write_profile(const struct profile *profile, const struct write_options *options,
		  struct output *out, struct report *report)
{
	struct target target = { .release = options->release,
				 .text = encoding_is_text(options->encoding),
				 .sparse = options->sparse,
				 .threads = options->threads };

	if (!options->allow_empty && !has_counters(profile))
		return report_fatal(report, "the input has no records that a compiler could use; "
					    "--allow-empty writes the profile all the same");
	return instr_write(profile, target, out, report);
}
