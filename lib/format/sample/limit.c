#include "format/sample/limit.h"

#include <inttypes.h>

#include "format/sample/binary_write.h"
#include "format/sample/gcov_write.h"
#include "format/sample/text_write.h"

static int write_plan(const struct sample_plan *plan, struct output *out, struct report *report)
{
	if (plan->target.form == SAMPLE_TEXT)
		return sample_text_write(plan, out, report);
	if (plan->target.form == SAMPLE_GCC)
		sample_gcov_write(plan, out);
	else
		sample_binary_write(plan, out);
	return 0;
}

/*
 * How many of several functions to try next. LLVM's guess goes by the square of the share of the
 * file that fits, since the hottest functions tend to be the largest. Where that guess is none,
 * and LLVM gives up, one may still fit.
 */
static size_t next_count(size_t count, struct fraction fitting)
{
	const uint64_t unit = UINT64_C(1) << 32; /* fixed point rounds alike on every host */
	uint64_t guess =
		multiply_fraction(multiply_fraction(count * unit, fitting, NULL), fitting, NULL);

	return (size_t)max_u64(1, min_u64((guess + unit / 2) / unit, count - 1));
}

static int write_until_it_fits(struct sample_plan *plan, struct output *trial,
			       struct report *report)
{
	uint64_t limit = plan->target.options->size_limit;

	while (write_plan(plan, trial, report) == 0) {
		size_t size = trial->buffer.len;
		size_t count = plan->functions.count;

		if (size <= limit)
			return 0;
		if (count <= 1)
			return report_fatal(report,
					    "the size limit is %" PRIu64
					    ", but the profile takes %zu bytes even with %s",
					    limit, size,
					    count ? "only its hottest function" : "no functions");
		shorten_plan(plan, next_count(count, (struct fraction){ limit, size }));
		trial->buffer.len = 0;
	}
	return -1;
}

int write_within_limit(struct sample_plan *plan, struct output *out, struct report *report)
{
	if (!plan->target.options->size_limit)
		return write_plan(plan, out, report);
	struct output trial = OUTPUT_TO_MEMORY;
	size_t all = plan->functions.count;
	int status = write_until_it_fits(plan, &trial, report);

	if (status == 0 && plan->functions.count < all)
		report_warning(report,
			       "left out the coldest %zu of %zu %s, to fit in %" PRIu64 " bytes",
			       all - plan->functions.count, all,
			       plan->flags & SAMPLE_CS ? "contexts" : "functions",
			       plan->target.options->size_limit);
	if (status == 0)
		output_bytes(out, buffer_bytes(&trial.buffer));
	output_free(&trial);
	return status;
}
