#include "compat/masker.h"

enum { BASE_BITS = 8, PASS_BITS = 6 };

static int mask_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct masker *masker = (struct masker *)sink;
	struct record masked = *record;
	uint32_t mask = UINT32_MAX;

	if (record_kinds[record->type].family != FAMILY_SAMPLES)
		return sink_put(masker->next, record, report);
	if (record->type == RECORD_SAMPLE) {
		masked.sample.flags |= masker->flags;
		masker->is_flow_sensitive |= (masked.sample.flags & SAMPLE_FS) != 0;
	}
	if (masker->is_flow_sensitive)
		mask >>= 32 - BASE_BITS - PASS_BITS * masker->last_pass;
	masker->frames.count = 0;
	ARRAY_APPEND(masker->frames, record->frames, record->frame_count);
	for (size_t i = record->own_frame; i < record->frame_count; i++)
		masker->frames.items[i].column &= mask;
	masked.frames = masker->frames.items;
	if (record->type != RECORD_SAMPLE)
		masked.location &= location_of(UINT32_MAX, mask);
	return sink_put(masker->next, &masked, report);
}

struct masker masker_for(struct sink *next, int last_pass, uint16_t flags)
{
	return (struct masker){
		.sink = { .put = mask_record }, .next = next, .last_pass = last_pass, .flags = flags
	};
}

void masker_free(struct masker *masker)
{
	free(masker->frames.items);
}
