#include "base/spans.h"

/* The span NO_SPAN has all the items until the first thread takes it over. */
span_list spans_over(size_t first, size_t end)
{
	span_list spans = { 0 };

	ARRAY_PUSH(spans, (struct span){ first, end });
	return spans;
}

static size_t length_of(const struct span *span)
{
	return span->next < span->end ? span->end - span->next : 0;
}

static struct span take_over(span_list *spans)
{
	struct span *longest = spans->items;

	for (size_t i = 1; i < spans->count; i++)
		if (length_of(&spans->items[i]) > length_of(longest))
			longest = &spans->items[i];
	struct span taken = *longest;

	if (longest != &spans->items[NO_SPAN])
		taken.next += length_of(longest) / 2;
	longest->end = taken.next;
	return taken;
}

bool spans_take(span_list *spans, size_t *span, size_t *item)
{
	if (*span == NO_SPAN) {
		*span = spans->count;
		ARRAY_PUSH(*spans, (struct span){ 0 });
	}
	struct span *own = &spans->items[*span];

	if (!length_of(own))
		*own = take_over(spans);
	if (!length_of(own))
		return false;
	*item = own->next++;
	return true;
}

void spans_cut(span_list *spans, size_t end)
{
	for (size_t i = 0; i < spans->count; i++)
		if (spans->items[i].end > end)
			spans->items[i].end = end;
}
