#include "profile/grouped.h"

int grouped_finish(struct grouped_merge *merge, struct report *report)
{
	if (profile_finish(&merge->group, report) < 0)
		return -1;
	return profile_walk(&merge->group, 1, merge->next, report);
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
		profile_reset(&merge->group);
	}
	profile_add(&merge->group, record, merge->place);
	return 0;
}

void grouped_init(struct grouped_merge *merge, const struct input_pos *place, struct sink *next)
{
	*merge = (struct grouped_merge){ .sink = { .put = add_to_group },
					 .next = next,
					 .place = place };
	profile_init(&merge->group);
}

void grouped_free(struct grouped_merge *merge)
{
	profile_free(&merge->group);
	buffer_free(&merge->subject);
	buffer_free(&merge->scratch);
}
