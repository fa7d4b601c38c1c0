#include "ops/name_list.h"

#include <inttypes.h>
#include <stdio.h>

static struct name bare_name(const struct name *name)
{
	return name_has_text(name) ? name_of(without_file(name->text)) : *name;
}

name_id name_list_add(struct name_list *list, const struct name *name, const char *path,
		      uint64_t line)
{
	name_id id = name_table_add(&list->names, name);
	struct name bare = bare_name(name);

	if (id == list->listings.count)
		ARRAY_PUSH(list->listings, (struct listing){ path, line, false });
	list->has_files |= bare.text.len != name->text.len;
	if (name_table_add(&list->bare, &bare) == list->likely.count)
		ARRAY_PUSH(list->likely, name_of_hash(0));
	return id;
}

static void keep_if_likely(struct name_list *list, const struct name *name)
{
	struct name bare = bare_name(name);
	name_id id = list->has_files || bare.text.len != name->text.len
			     ? name_table_find(&list->bare, &bare)
			     : NO_NAME;

	if (id != NO_NAME && !name_has_text(&list->likely.items[id]))
		list->likely.items[id] = name_of(arena_keep(&list->texts, name->text));
}

name_id name_list_meet(struct name_list *list, const struct name *name)
{
	name_id id = name_table_find(&list->names, name);

	if (id != NO_NAME) {
		list->met += !list->listings.items[id].was_met;
		list->listings.items[id].was_met = true;
	} else if (list->met < list->listings.count && name_has_text(name)) {
		keep_if_likely(list, name);
	}
	return id;
}

void name_list_report_absent(const struct name_list *list, enum warning_kind kind,
			     struct report *report)
{
	for (name_id id = 0; id < list->listings.count; id++) {
		const struct listing *listing = &list->listings.items[id];
		const struct name *name = name_at(&list->names, id);

		if (listing->was_met || !listing->path)
			continue;
		struct name bare = bare_name(name);

		report_warning_of(
			report, kind, "%s:%" PRIu64 ": %s matched nothing%s", listing->path,
			listing->line, name_excerpt(name).text,
			suggest_name(&list->likely.items[name_table_find(&list->bare, &bare)])
				.text);
	}
}

void name_list_free(struct name_list *list)
{
	name_table_free(&list->names);
	name_table_free(&list->bare);
	free(list->listings.items);
	free(list->likely.items);
	arena_free(&list->texts);
}

static struct advice suggest(struct excerpt name)
{
	struct advice advice;

	snprintf(advice.text, sizeof advice.text, "; did you mean %s?", name.text);
	return advice;
}

struct advice suggest_name(const struct name *name)
{
	return name_has_text(name) ? suggest(name_excerpt(name)) : (struct advice){ "" };
}

/* Suggests one of `names` that differs from `absent` only in its file, if there is one. */
static struct advice suggest_among(const struct name_table *names, const struct name *absent)
{
	struct name wanted = bare_name(absent);
	struct name first = name_of_hash(0);

	for (name_id id = 0; id < name_table_size(names); id++) {
		const struct name *name = name_at(names, id);
		struct name bare = bare_name(name);

		if (name_has_text(name) && names_equal(&bare, &wanted) &&
		    !names_equal(name, absent) && name_compare(name, &first) < 0)
			first = *name;
	}
	return suggest_name(&first);
}

struct advice suggest_function(const struct name_table *names, const struct demangler *demangler,
			       const struct name *absent)
{
	struct advice advice = suggest_among(names, absent);
	struct bytes bare = name_has_text(absent) ? without_file(absent->text) : absent->text;

	for (size_t i = 0; !advice.text[0] && i < demangler->shown.count; i++) {
		struct bytes shown = demangler->shown.items[i].text;

		if (bytes_equal(without_file(shown), bare))
			advice = suggest(excerpt(shown));
	}
	if (!advice.text[0] && demangler->style == NAMES_MANGLED &&
	    bytes_find(bare, "::") < bare.len)
		return (struct advice){ DEMANGLING_ADVICE };
	return advice;
}
