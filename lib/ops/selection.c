#include "ops/selection.h"

#include "base/list.h"

int rules_add_pattern(struct name_rules *rules, const char *pattern, struct report *report)
{
	struct matcher matcher;

	if (matcher_init(&matcher, pattern, report) < 0)
		return -1;
	rules->given = true;
	ARRAY_PUSH(rules->patterns, (struct name_pattern){ matcher, .text = pattern });
	return 0;
}

struct list_reader {
	struct name_list *list;
	const char *path;
};

static int add_listed(struct input *in, const char *entry, void *context)
{
	const struct list_reader *reader = context;
	struct arena scratch = { 0 };
	struct name name;

	parse_name(bytes_of_string(entry), &scratch, &name);
	/* A list that was cut from lines has "-" for those without a name. That is no mistake. */
	name_list_add(reader->list, &name, strcmp(entry, "-") ? reader->path : NULL, in->line);
	arena_free(&scratch);
	return 0;
}

int rules_add_list(struct name_rules *rules, const char *path, struct report *report)
{
	rules->given = true;
	return read_list(path, add_listed, &(struct list_reader){ &rules->listed, path }, report);
}

static bool try_pattern(struct name_pattern *pattern, const struct name *name, const char *text,
			struct arena *texts)
{
	if (matcher_matches(&pattern->matcher, text)) {
		pattern->matched = true;
		return true;
	}
	if (pattern->matched || name_has_text(&pattern->likely) || !name_has_text(name) ||
	    pattern->text[0] != '^')
		return false;
	size_t file_length = name->text.len - without_file(name->text).len;

	if (file_length && matcher_matches(&pattern->matcher, text + file_length))
		pattern->likely = name_of(arena_keep(texts, name->text));
	return false;
}

/* Most names need no closer look, not even to explain why a pattern has matched nothing. */
static bool is_ruled_out(const struct name_rules *rules, struct bytes text)
{
	for (size_t i = 0; i < rules->patterns.count; i++) {
		const struct name_pattern *pattern = &rules->patterns.items[i];

		if ((!pattern->matched && pattern->text[0] == '^') ||
		    matcher_may_match(&pattern->matcher, text))
			return false;
	}
	return true;
}

/* A pattern that has yet to match is tried even when the answer is known. */
static bool matches(struct selection *selection, struct name_rules *rules, const struct name *name)
{
	struct buffer *text = &selection->text;
	bool found =
		rules->listed.listings.count && name_list_meet(&rules->listed, name) != NO_NAME;
	struct name shown;

	if (selection->demangler && rules->given) {
		shown = demangled(selection->demangler, name);
		name = &shown;
		found |= name_list_meet(&rules->listed, name) != NO_NAME;
	}
	if (rules->patterns.count == 0)
		return found;
	rules->met_text |= name_has_text(name);
	rules->met_hash |= !name_has_text(name) && !name_is_unknown(name);
	if (name_has_text(name) && is_ruled_out(rules, name->text))
		return found;
	text->len = 0;
	if (name_has_text(name))
		put_bytes(text, name->text);
	else
		put_name(text, name);
	for (size_t i = 0; i < rules->patterns.count; i++)
		if (!found || !rules->patterns.items[i].matched)
			found |= try_pattern(&rules->patterns.items[i], name, buffer_string(text),
					     &rules->listed.texts);
	return found;
}

bool selection_drops(struct selection *selection, const struct name *name)
{
	return selection->drop.given && matches(selection, &selection->drop, name);
}

bool selection_keeps(struct selection *selection, const struct name *name)
{
	bool is_dropped = selection_drops(selection, name);

	return (!selection->keep.given || matches(selection, &selection->keep, name)) &&
	       !is_dropped;
}

static void note_pattern(const struct name_rules *rules, const struct name_pattern *pattern,
			 bool is_mangled, struct report *report)
{
	static const char needs_program[] = "; names known only by hash need -b PROGRAM";
	struct advice advice = suggest_name(&pattern->likely);

	if (!pattern->matched)
		report_note(report, "pattern \"%s\" matched nothing%s", pattern->text,
			    advice.text[0]                              ? advice.text
			    : rules->met_hash                           ? needs_program
			    : is_mangled && strstr(pattern->text, "::") ? DEMANGLING_ADVICE
									: "");
	else if (rules->met_hash && !rules->met_text && !strstr(pattern->text, "0x"))
		report_note(report, "pattern \"%s\" matched only the digits of hashes%s",
			    pattern->text, needs_program);
}

static void note_rules(const struct name_rules *rules, bool is_mangled, struct report *report)
{
	for (size_t i = 0; i < rules->patterns.count; i++) {
		const struct name_pattern *pattern = &rules->patterns.items[i];
		struct name name = name_of(bytes_of_string(pattern->text));
		name_id id = name_table_find(&rules->listed.names, &name);

		/* A pattern that is also listed as a name may have found its function so. */
		if (id == NO_NAME || !rules->listed.listings.items[id].was_met)
			note_pattern(rules, pattern, is_mangled, report);
	}
	name_list_report_absent(&rules->listed, WARNING_NOTE, report);
}

void selection_note_unmatched(const struct selection *selection, struct report *report)
{
	note_rules(&selection->keep, !selection->demangler, report);
	note_rules(&selection->drop, !selection->demangler, report);
}

static void rules_free(struct name_rules *rules)
{
	for (size_t i = 0; i < rules->patterns.count; i++)
		matcher_free(&rules->patterns.items[i].matcher);
	free(rules->patterns.items);
	name_list_free(&rules->listed);
}

void selection_free(struct selection *selection)
{
	rules_free(&selection->keep);
	rules_free(&selection->drop);
	buffer_free(&selection->text);
}
