#include "coverage/expressions.h"

/* Any other place is one more than an index of `ordered`. */
#define UNSEEN 0
#define PENDING UINT32_MAX

static bool is_expression(counter_ref ref)
{
	return tag_of(ref) >= TAG_SUBTRACT;
}

/* If `ref` is an expression, it must be in `ordered` already. */
static counter_ref renumbered(struct expression_order *order, counter_ref ref)
{
	if (is_expression(ref)) {
		const struct stored_expression *e = &order->stored.items[index_of(ref)];

		return (e->place - 1) << 2 | e->operation;
	}
	if (tag_of(ref) == TAG_COUNTER && index_of(ref) >= order->counter_count)
		order->counter_count = index_of(ref) + 1;
	return ref;
}

static bool lacks_place(const struct expression_order *order, counter_ref ref)
{
	if (!is_expression(ref))
		return false;
	uint32_t place = order->stored.items[index_of(ref)].place;

	return place == UNSEEN || place == PENDING;
}

static bool postpone(struct expression_order *order, counter_ref ref)
{
	struct stored_expression *e = &order->stored.items[index_of(ref)];

	if (e->place == PENDING)
		return false;
	e->place = PENDING;
	ARRAY_PUSH(order->pending, index_of(ref));
	return true;
}

bool order_expression(struct expression_order *order, counter_ref *ref)
{
	order->pending.count = 0;
	if (lacks_place(order, *ref) && !postpone(order, *ref))
		return false;
	while (order->pending.count) {
		struct stored_expression *e =
			&order->stored.items[order->pending.items[order->pending.count - 1]];
		counter_ref next = e->operands[lacks_place(order, e->operands[0]) ? 0 : 1];

		if (lacks_place(order, next)) {
			if (!postpone(order, next))
				return false;
			continue;
		}
		counter_ref left = renumbered(order, e->operands[0]);
		counter_ref right = renumbered(order, e->operands[1]);

		ARRAY_PUSH(order->ordered, (struct expression){ left, right });
		e->place = (uint32_t)order->ordered.count;
		order->pending.count--;
	}
	*ref = renumbered(order, *ref);
	return true;
}

void expression_order_free(struct expression_order *order)
{
	free(order->stored.items);
	free(order->ordered.items);
	free(order->pending.items);
}
