#include "ops/rename.h"

#include <inttypes.h>

#include "base/list.h"
#include "model/namer.h"
#include "ops/selection.h"

enum { GROUPS = 10 };

static int parse_prefix(struct rule *rule, struct report *report)
{
	rule->replacement = bytes_of_string(rule->argument);
	bytes_split(&rule->replacement, '=', &rule->old);
	return rule->replacement.data
		       ? 0
		       : report_fatal(report, "expected OLD=NEW, found \"%s\"", rule->argument);
}

/* The closing bracket of the bracket expression that starts `text`; or `text`, if it has none. */
static const char *bracket_end(const char *text)
{
	const char *at = text + 1 + (text[1] == '^');

	for (at += *at == ']'; *at && *at != ']'; at++)
		if (*at == '[' && at[1] && strchr(":.=", at[1])) {
			at = strstr(at + 2, (char[]){ at[1], ']', 0 });
			if (!at++)
				return text;
		}
	return *at ? at : text;
}

/* Copy up to the next bare delimiter, and pass it. Returns null if there is none. */
static const char *take_part(const char *text, char delimiter, bool is_pattern, struct buffer *part)
{
	for (; *text && *text != delimiter; text++) {
		if (is_pattern && *text == '[')
			for (const char *end = bracket_end(text); text < end; text++)
				put_byte(part, *text);
		if (*text == '\\' && text[1] == delimiter && !strchr("|.*+?&", delimiter))
			text++;
		else if (*text == '\\' && text[1])
			put_byte(part, *text++);
		put_byte(part, *text);
	}
	return *text ? text + 1 : NULL;
}

static int check_groups(const struct rule *rule, struct report *report)
{
	struct bytes text = rule->replacement;

	for (size_t i = 0; i + 1 < text.len; i += text.data[i] == '\\' ? 2 : 1) {
		size_t group = text.data[i + 1] - (size_t)'0';

		if (text.data[i] == '\\' && group < GROUPS && group > rule->pattern->re_nsub)
			return report_fatal(report, "\"%s\": the pattern has no group %zu",
					    rule->argument, group);
	}
	return 0;
}

static int parse_substitution(struct rule *rule, struct arena *texts, struct report *report)
{
	const char *text = rule->argument;
	struct buffer pattern = { 0 };
	struct buffer replacement = { 0 };
	const char *rest =
		text[0] == 's' && text[1] ? take_part(text + 2, text[1], true, &pattern) : NULL;

	rest = rest ? take_part(rest, text[1], false, &replacement) : NULL;
	rule->global = rest && strcmp(rest, "g") == 0;
	rule->replacement = arena_keep(texts, buffer_bytes(&replacement));
	if (!rest || (*rest && !rule->global))
		report_failure(report, FAILURE_FATAL,
			       "expected s/ERE/TEXT/ or s/ERE/TEXT/g, found \"%s\"", text);
	else
		rule->pattern = compile_pattern(buffer_string(&pattern), 0, report);
	buffer_free(&pattern);
	buffer_free(&replacement);
	return rule->pattern ? check_groups(rule, report) : -1;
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
	struct mapping mapping = { .line = in->line };
	struct name from;

	if (second.len == 0 || rest.len)
		return damage_in_line(in, "expected two names, OLD NEW; a blank in a name is %%20");
	parse_name(first, &renamer->texts, &from);
	parse_name(second, &renamer->texts, &mapping.to);
	name_id id = name_table_add(&rule->names, &from);

	if (id == rule->mappings.count)
		ARRAY_PUSH(rule->mappings, mapping);
	else if (!names_equal(&rule->mappings.items[id].to, &mapping.to))
		return damage_in_line(in, "%s gets another name on line %" PRIu64,
				      name_excerpt(&from).text, rule->mappings.items[id].line);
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

	if (kind == RULE_PREFIX)
		return parse_prefix(rule, report);
	if (kind == RULE_SUBSTITUTE)
		return parse_substitution(rule, &renamer->texts, report);
	return kind == RULE_MAP ? read_list(argument, add_mapping, renamer, report)
				: read_list(argument, add_candidate, &rule->names, report);
}

static void put_replacement(struct buffer *out, struct bytes replacement, const char *subject,
			    const regmatch_t *groups)
{
	for (size_t i = 0; i < replacement.len; i++) {
		bool escaped = replacement.data[i] == '\\' && i + 1 < replacement.len;
		unsigned char c = replacement.data[i += escaped];
		size_t group = escaped ? c - (size_t)'0' : c == '&' ? 0 : GROUPS;

		if (group >= GROUPS)
			put_byte(out, c);
		else if (groups[group].rm_so >= 0)
			put_bytes(out,
				  bytes_of(subject + groups[group].rm_so,
					   (size_t)(groups[group].rm_eo - groups[group].rm_so)));
	}
}

static bool substitute(const struct rule *rule, struct bytes text, struct buffer *out)
{
	struct buffer copy = { 0 };
	regmatch_t groups[GROUPS];
	bool matched = false;
	size_t done = 0;

	put_bytes(&copy, text);
	for (size_t at = 0; at <= text.len && (!matched || rule->global) &&
			    regexec(rule->pattern, buffer_string(&copy) + at, GROUPS, groups,
				    at ? REG_NOTBOL : 0) == 0;) {
		size_t start = at + (size_t)groups[0].rm_so;
		size_t end = at + (size_t)groups[0].rm_eo;

		/* As in sed, an empty match right after another is none. */
		if (!matched || end > done) {
			put_bytes(out, bytes_of(text.data + done, start - done));
			put_replacement(out, rule->replacement, (const char *)copy.data + at,
					groups);
			done = end;
		}
		matched = true;
		at = end + (end == start);
	}
	put_bytes(out, bytes_after(text, done));
	buffer_free(&copy);
	return matched;
}

static struct name apply_to_text(struct rule *rule, struct name name, struct arena *texts)
{
	struct buffer out = { 0 };
	bool matched = name.text.len >= rule->old.len &&
		       bytes_equal(bytes_of(name.text.data, rule->old.len), rule->old);

	if (rule->kind == RULE_SUBSTITUTE) {
		matched = substitute(rule, name.text, &out);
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
	if (rule->kind < RULE_MAP) {
		rule->missed_hash |= !name_has_text(&name);
		return name_has_text(&name) ? apply_to_text(rule, name, texts) : name;
	}
	name_id id = name_table_find(&rule->names, &name);

	if (id == NO_NAME || (rule->kind == RULE_RESOLVE && name_has_text(&name)))
		return name;
	rule->used = true;
	if (rule->kind == RULE_RESOLVE)
		return *name_at(&rule->names, id);
	rule->mappings.items[id].used = true;
	return rule->mappings.items[id].to;
}

static struct name apply_all(struct renamer *renamer, struct name name)
{
	for (size_t i = 0; i < renamer->rules.count; i++)
		name = apply(&renamer->rules.items[i], name, &renamer->texts);
	return name;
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

	if (id == memo->results.count)
		ARRAY_PUSH(memo->results, apply_all(renamer, *name_at(&memo->seen, id)));
	return memo->results.items[id];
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

void renamer_finish(const struct renamer *renamer, struct report *report)
{
	for (size_t r = 0; r < renamer->rules.count; r++) {
		const struct rule *rule = &renamer->rules.items[r];

		for (name_id id = 0; id < rule->mappings.count; id++)
			if (!rule->mappings.items[id].used)
				report_warning(report, "%s:%" PRIu64 ": %s matched nothing",
					       rule->argument, rule->mappings.items[id].line,
					       name_excerpt(name_at(&rule->names, id)).text);
		if (!rule->used && !rule->mappings.count)
			report_warning(report, "%s matched nothing%s", rule->argument,
				       rule->missed_hash ? "; names known only by hash need "
							   "--resolve or -b first"
							 : "");
	}
}

void renamer_free(struct renamer *renamer)
{
	for (size_t i = 0; i < renamer->rules.count; i++) {
		pattern_free(renamer->rules.items[i].pattern);
		name_table_free(&renamer->rules.items[i].names);
		free(renamer->rules.items[i].mappings.items);
	}
	for (size_t i = 0; i < COUNT_OF(renamer->memos); i++) {
		name_table_free(&renamer->memos[i].seen);
		free(renamer->memos[i].results.items);
	}
	free(renamer->rules.items);
	arena_free(&renamer->texts);
	arena_free(&renamer->scratch);
}
