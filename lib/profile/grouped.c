#include "profile/grouped.h"

#include "profile/adder.h"

int grouped_finish(struct grouped_merge *merge, struct report *report)
{
	if (!merge->adder)
		return 0;
	adder_close(merge->adder);
	merge->adder = NULL;
	if (profile_finish(merge->group, report) < 0)
		return -1;
	profile_warn_of_versions(merge->group, report);
	merge->partly_cold += profile_heap(merge->group)->partly_cold;
	int status = profile_walk(merge->group, 1, merge->next, report);

	profile_reset(merge->group);
	return status;
}

static int add_to_group(struct sink *sink, const struct record *record, struct report *report)
{
	struct grouped_merge *merge = (struct grouped_merge *)sink;

	merge->scratch.len = 0;
	if (record_kinds[record->type].subject != SUBJECT_NONE)
		put_name(&merge->scratch, &record->name);
	if (!bytes_equal(buffer_bytes(&merge->scratch), buffer_bytes(&merge->subject))) {
		struct buffer old = merge->subject;

		merge->subject = merge->scratch;
		merge->scratch = old;
		if (grouped_finish(merge, report) < 0)
			return -1;
	}
	if (!merge->adder)
		merge->adder = adder_open(merge->group, 1);
	return sink_put(merge->adder, record, report);
}

struct grouped_merge grouped_merge(bool sums_heap, struct sink *next)
{
	return (struct grouped_merge){ .sink = { .put = add_to_group },
				       .next = next,
				       .group = profile_new(sums_heap, NULL) };
}

void grouped_free(struct grouped_merge *merge)
{
	if (merge->adder)
		adder_close(merge->adder);
	profile_free(merge->group);
	buffer_free(&merge->subject);
	buffer_free(&merge->scratch);
}
