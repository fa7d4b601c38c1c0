#include "lines/last_stack.h"

#include "base/number.h"
#include "lines/fields.h"

static size_t common_length(struct bytes a, struct bytes b)
{
	size_t len = (size_t)min_u64(a.len, b.len);
	size_t i = 0;

	if (memcmp(a.data, b.data, len) == 0)
		return len;
	for (; i + sizeof(lanes) <= len; i += sizeof(lanes)) {
		lanes differ = (lanes)(load_lanes(a.data + i) != load_lanes(b.data + i));

		if (any_lane(differ))
			return i + first_lane(differ);
	}
	while (a.data[i] == b.data[i])
		i++;
	return i;
}

/* Make `field` the text, keeping the frames within its first `same` bytes. Returns the rest. */
static struct bytes replace_text(struct last_stack *last, struct bytes field, size_t same)
{
	if (field.len > last->text.capacity) /* the text will move */
		same = 0;
	while (last->ends.count && last->ends.items[last->ends.count - 1] > same)
		last->ends.count--;
	size_t kept = last->ends.count ? last->ends.items[last->ends.count - 1] : 0;

	last->frames.count = last->ends.count;
	last->text.len = same;
	put_bytes(&last->text, bytes_after(field, same));
	struct bytes fresh = bytes_after(buffer_bytes(&last->text), kept);

	for (struct bytes rest = fresh, frame; bytes_split(&rest, ',', &frame) && rest.data;)
		ARRAY_PUSH(last->ends, field.len - rest.len);
	return fresh;
}

const char *take_sample_stack(struct last_stack *last, struct bytes *rest, struct record *record,
			      struct arena *scratch, struct bytes *culprit)
{
	skip_blanks(rest);
	size_t same = common_length(*rest, buffer_bytes(&last->text));
	struct bytes field = bytes_of(rest->data, same + find_field_end(bytes_after(*rest, same)));

	*rest = bytes_after(*rest, field.len);
	if (!same || same != field.len || same != last->text.len) {
		struct bytes fresh = replace_text(last, field, same);
		const char *wanted = parse_sample_stack(fresh, &record->name, scratch,
							&last->frames, &last->own_frame, culprit);

		/* Names with escapes are in `scratch`, which lasts for one line. */
		if (wanted || memchr(fresh.data, '%', fresh.len))
			last->text.len = 0;
		if (wanted) {
			*culprit = culprit->len ? *culprit : field;
			return wanted;
		}
	}
	last->frames.items[last->own_frame].name = record->name;
	record->frames = last->frames.items;
	record->frame_count = last->frames.count;
	record->own_frame = last->own_frame;
	return NULL;
}

void last_stack_free(struct last_stack *last)
{
	buffer_free(&last->text);
	free(last->ends.items);
	free(last->frames.items);
}
