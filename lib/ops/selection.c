#include "ops/selection.h"

#include "base/list.h"

int rules_add_pattern(struct name_rules *rules, const char *pattern, struct report *report)
{
	struct matcher matcher;

	if (matcher_init(&matcher, pattern, report) < 0)
		return -1;
	rules->given = true;
	ARRAY_PUSH(rules->patterns, matcher);
	return 0;
}

static int add_listed(struct input *in, const char *entry, void *listed)
{
	struct arena scratch = { 0 };
	struct name name;

	(void)in;
	parse_name(bytes_of_string(entry), &scratch, &name);
	name_table_add(listed, &name);
	arena_free(&scratch);
	return 0;
}

int rules_add_list(struct name_rules *rules, const char *path, struct report *report)
{
	rules->given = true;
	return read_list(path, add_listed, &rules->listed, report);
}

static bool matches(const struct name_rules *rules, const struct name *name, struct buffer *text)
{
	if (name_table_find(&rules->listed, name) != NO_NAME)
		return true;
	if (rules->patterns.count == 0)
		return false;
	text->len = 0;
	if (name_has_text(name))
		put_bytes(text, name->text);
	else
		put_name(text, name);
	for (size_t i = 0; i < rules->patterns.count; i++)
		if (matcher_matches(&rules->patterns.items[i], buffer_string(text)))
			return true;
	return false;
}

bool selection_drops(struct selection *selection, const struct name *name)
{
	return matches(&selection->drop, name, &selection->text);
}

bool selection_keeps(struct selection *selection, const struct name *name)
{
	return (!selection->keep.given || matches(&selection->keep, name, &selection->text)) &&
	       !selection_drops(selection, name);
}

static void rules_free(struct name_rules *rules)
{
	for (size_t i = 0; i < rules->patterns.count; i++)
		matcher_free(&rules->patterns.items[i]);
	free(rules->patterns.items);
	name_table_free(&rules->listed);
}

void selection_free(struct selection *selection)
{
	rules_free(&selection->keep);
	rules_free(&selection->drop);
	buffer_free(&selection->text);
}
