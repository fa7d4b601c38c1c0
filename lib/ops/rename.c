#include "ops/rename.h"

#include <inttypes.h>

#include "base/list.h"
#include "model/namer.h"

static int parse_prefix(struct rule *rule, struct report *report)
{
	rule->replacement = bytes_of_string(rule->argument);
	bytes_split(&rule->replacement, '=', &rule->old);
	return rule->replacement.data
		       ? 0
		       : report_fatal(report, "expected OLD=NEW, found \"%s\"", rule->argument);
}

static struct bytes take_word(struct bytes *rest)
{
	size_t len = 0;

	while (len < rest->len && !is_blank(rest->data[len]))
		len++;
	struct bytes word = bytes_of(rest->data, len);

	*rest = trim_blanks(bytes_after(*rest, len));
	return word;
}

static int add_mapping(struct input *in, const char *entry, void *context)
{
	struct renamer *renamer = context;
	struct rule *rule = &renamer->rules.items[renamer->rules.count - 1];
	struct bytes rest = arena_keep(&renamer->texts, bytes_of_string(entry));
	struct bytes first = take_word(&rest);
	struct bytes second = take_word(&rest);
	struct name from;
	struct name to;

	if (second.len == 0 || rest.len)
		return damage_in_line(in, "expected two names, OLD NEW; a blank in a name is %%20");
	parse_name(first, &renamer->texts, &from);
	parse_name(second, &renamer->texts, &to);
	name_id id = name_list_add(&rule->mapped, &from, rule->argument, in->line);

	if (id == rule->new_names.count)
		ARRAY_PUSH(rule->new_names, to);
	else if (!names_equal(&rule->new_names.items[id], &to))
		return damage_in_line(in, "%s gets another name on line %" PRIu64,
				      name_excerpt(&from).text,
				      rule->mapped.listings.items[id].line);
	return 0;
}

static void add_symbol(struct name_table *names, struct bytes spelling)
{
	struct arena scratch = { 0 };
	struct name name;

	parse_name(spelling, &scratch, &name);
	if (name_has_text(&name) && name.text.len) {
		name_table_add(names, &name);
		add_linkage_names(names, name.text);
		/* Mach-O symbols start with an underscore that profiles leave out. */
		if (name.text.data[0] == '_')
			add_linkage_names(names, bytes_after(name.text, 1));
	}
	arena_free(&scratch);
}

/*
 * Only a name with the right hash is ever used, so a wrong guess at the layout does no harm. The
 * name is the line, its first word (nm -P), its last, or what follows nm's one-letter type. An @
 * starts a dynamic symbol's version, but is part of a name that MSVC mangled.
 */
static int add_candidate(struct input *in, const char *entry, void *names)
{
	struct bytes rest = bytes_of_string(entry);
	struct name line = name_of(rest);

	(void)in;
	name_table_add(names, &line);
	for (size_t column = 0; rest.len; column++) {
		struct bytes word = take_word(&rest);
		size_t version = bytes_find(word, "@");

		if (word.len == 1 && column < 3 && bytes_find(rest, " ") < rest.len)
			add_symbol(names, rest);
		if (column && rest.len)
			continue;
		add_symbol(names, word);
		if (version < word.len)
			add_symbol(names, bytes_of(word.data, version));
	}
	return 0;
}

int renamer_add(struct renamer *renamer, enum rule_kind kind, const char *argument,
		struct report *report)
{
	ARRAY_PUSH(renamer->rules, (struct rule){ .kind = kind, .argument = argument });
	struct rule *rule = &renamer->rules.items[renamer->rules.count - 1];

	switch (kind) {
	case RULE_PREFIX:
		return parse_prefix(rule, report);
	case RULE_SUBSTITUTE:
		return substitution_init(&rule->substitution, argument, report);
	case RULE_MAP:
		return read_list(argument, add_mapping, renamer, report);
	case RULE_RESOLVE:
		break;
	}
	return read_list(argument, add_candidate, &rule->names, report);
}

static struct name apply_to_text(struct rule *rule, struct name name, struct arena *texts)
{
	struct buffer out = { 0 };
	bool matched = name.text.len >= rule->old.len &&
		       bytes_equal(bytes_of(name.text.data, rule->old.len), rule->old);

	if (rule->kind == RULE_SUBSTITUTE) {
		matched = substitute(&rule->substitution, name.text, &out);
	} else if (matched) {
		put_bytes(&out, rule->replacement);
		put_bytes(&out, bytes_after(name.text, rule->old.len));
	}
	if (matched)
		name = name_of(arena_keep(texts, buffer_bytes(&out)));
	rule->used |= matched;
	buffer_free(&out);
	return name;
}

static struct name apply(struct rule *rule, struct name name, struct arena *texts)
{
	if (rule->kind == RULE_PREFIX || rule->kind == RULE_SUBSTITUTE) {
		rule->missed_hash |= !name_has_text(&name);
		return name_has_text(&name) ? apply_to_text(rule, name, texts) : name;
	}
	name_id id = rule->kind == RULE_MAP ? name_list_meet(&rule->mapped, &name)
					    : name_table_find(&rule->names, &name);

	if (id == NO_NAME || (rule->kind == RULE_RESOLVE && name_has_text(&name)))
		return name;
	rule->used = true;
	return rule->kind == RULE_MAP ? rule->new_names.items[id] : *name_at(&rule->names, id);
}

/* The result for a hash must not depend on whether its name has been met, so they are kept apart. */
static struct name new_name(struct name name, void *context, struct arena *scratch)
{
	struct renamer *renamer = context;
	struct memo *memo = &renamer->memos[name_has_text(&name)];

	(void)scratch;
	if (name_is_unknown(&name))
		return name;
	name_id id = name_table_add(&memo->seen, &name);

	if (id < memo->results.count)
		return memo->results.items[id];
	name = *name_at(&memo->seen, id);
	for (size_t i = 0; i < renamer->rules.count; i++)
		name = apply(&renamer->rules.items[i], name, &renamer->texts);
	ARRAY_PUSH(memo->results, name);
	return name;
}

static int rename_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct renamer *renamer = (struct renamer *)sink;
	struct record renamed = *record;

	arena_reset(&renamer->scratch);
	record_change_names(&renamed, new_name, renamer, &renamer->scratch);
	return sink_put(renamer->next, &renamed, report);
}

struct renamer renamer_for(struct sink *next)
{
	return (struct renamer){ .sink = { .put = rename_record }, .next = next };
}

void renamer_finish(const struct renamer *renamer, enum warning_kind kind, struct report *report)
{
	for (size_t r = 0; r < renamer->rules.count; r++) {
		const struct rule *rule = &renamer->rules.items[r];

		name_list_report_absent(&rule->mapped, kind, report);
		if (!rule->used && !rule->new_names.count)
			report_warning_of(report, kind, "%s matched nothing%s", rule->argument,
					  rule->missed_hash ? "; names known only by hash need "
							      "--resolve or -b first"
							    : "");
	}
}

void renamer_free(struct renamer *renamer)
{
	for (size_t i = 0; i < renamer->rules.count; i++) {
		substitution_free(&renamer->rules.items[i].substitution);
		name_table_free(&renamer->rules.items[i].names);
		name_list_free(&renamer->rules.items[i].mapped);
		free(renamer->rules.items[i].new_names.items);
	}
	for (size_t i = 0; i < COUNT_OF(renamer->memos); i++) {
		name_table_free(&renamer->memos[i].seen);
		free(renamer->memos[i].results.items);
	}
	free(renamer->rules.items);
	arena_free(&renamer->texts);
	arena_free(&renamer->scratch);
}
