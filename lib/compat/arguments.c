#include "compat/arguments.h"

#include <ctype.h>
#include <errno.h>
#include <unistd.h>

#include "base/input.h"

enum { DEEPEST_RESPONSE_FILE = 20 };

static int add_word(word_list *words, const char *word, int depth, struct arena *arena,
		    struct report *report);

/* Take a word off *rest as a shell would, but for a backslash, which escapes between any quotes. */
static void take_word(struct bytes *rest, struct buffer *word)
{
	unsigned char quote = 0;

	for (word->len = 0; rest->len && (quote || !isspace(rest->data[0]));
	     *rest = bytes_after(*rest, 1)) {
		unsigned char c = rest->data[0];

		if (c == '\\' && rest->len > 1)
			put_byte(word, (*rest = bytes_after(*rest, 1)).data[0]);
		else if (quote ? c == quote : c == '"' || c == '\'')
			quote = quote ? 0 : c;
		else
			put_byte(word, c);
	}
}

static int add_words_of(struct input *in, word_list *words, int depth, struct arena *arena)
{
	struct buffer word = { 0 };
	int status = 0;

	if (input_read_all(in) < 0 || refuse_wrapped_input(in) < 0)
		return -1;
	struct bytes rest = bare_line(input_bytes(in));

	if (memchr(rest.data, 0, rest.len))
		return damage_in_file(in, "a NUL byte in a file of arguments");
	while (rest.len && status == 0) {
		take_word(&rest, &word);
		if (word.len)
			status = add_word(words,
					  arena_copy(arena, buffer_string(&word), word.len + 1),
					  depth, arena, in->report);
		else if (rest.len)
			rest = bytes_after(rest, 1);
	}
	buffer_free(&word);
	return status;
}

static int add_word(word_list *words, const char *word, int depth, struct arena *arena,
		    struct report *report)
{
	struct input in = { 0 };

	if (word[0] != '@' || access(word + 1, F_OK) < 0) {
		ARRAY_PUSH(*words, word);
		return 0;
	}
	if (depth == DEEPEST_RESPONSE_FILE)
		return report_fatal(report, "%s: files of arguments name each other without end",
				    word);
	if (input_open(&in, word + 1, report) < 0)
		return -1;
	int status = add_words_of(&in, words, depth + 1, arena);

	input_close(&in);
	input_free(&in);
	return status;
}

static const struct llvm_option *find_option(const struct llvm_option *option, struct bytes name)
{
	for (; option->name; option++)
		if (bytes_are(name, option->name) ||
		    (option->alias && bytes_are(name, option->alias)))
			return option;
	return NULL;
}

static bool parse_choice(const struct llvm_choice *choice, const char *word, int *value)
{
	while (choice->word && strcmp(choice->word, word) != 0)
		choice++;
	*value = choice->value;
	return choice->word;
}

/* In decimal, or as C spells octal and hex. */
static bool parse_integer(const char *text, uint64_t *number)
{
	char *end;

	errno = 0;
	*number = strtoull(text, &end, 0);
	return isdigit((unsigned char)text[0]) && !*end && !errno;
}

/* Returns null, or what the value should have been. */
static const char *set_option(const struct llvm_option *option, const char *value)
{
	static const struct llvm_choice truths[] = {
		{ "true", 1 },  { "True", 1 },  { "TRUE", 1 },  { "1", 1 }, { "", 1 },
		{ "false", 0 }, { "False", 0 }, { "FALSE", 0 }, { "0", 0 }, { 0 },
	};

	if (option->flag) {
		int truth;
		bool is_valid = parse_choice(truths, value ? value : "", &truth);

		*option->flag = truth;
		return is_valid ? NULL : "true or false";
	}
	if (!option->argument) {
		*option->choice = option->chosen;
		return value ? "no value" : NULL;
	}
	if (option->number)
		return parse_integer(value, option->number) ? NULL : "a whole number";
	if (option->ratio)
		return parse_fraction(bytes_of_string(value), option->ratio) ? NULL : "a number";
	if (option->choice)
		return parse_choice(option->words, value, option->choice) ? NULL : option->argument;
	if (option->list)
		ARRAY_PUSH(*option->list, value);
	else
		*option->text = value;
	return NULL;
}

/* Take the option at words->items[*at], and its value. */
static int take_option(const struct llvm_option *options, const struct llvm_option *global_options,
		       const word_list *words, size_t *at, struct llvm_arguments *parsed,
		       struct report *report)
{
	const struct llvm_option shared[] = {
		{ "output", "FILE", .alias = "o", .text = &parsed->output },
		{ "help", .alias = "h", .flag = &parsed->wants_help },
		{ "help-hidden", .flag = &parsed->wants_help },
		{ "help-list", .alias = "help-list-hidden", .flag = &parsed->wants_help },
		{ "version", .flag = &parsed->wants_version },
		{ 0 },
	};
	const char *word = words->items[*at];
	const char *start = word + 1 + (word[1] == '-');
	struct bytes name = bytes_of(start, strcspn(start, "="));
	const char *value = start[name.len] ? start + name.len + 1 : NULL;
	const struct llvm_option *option = find_option(options, name);

	if (!option)
		option = find_option(shared, name);
	if (!option)
		option = find_option(global_options, name);
	if (!option)
		return report_fatal(report, "unknown option %s", word);
	if (option->refusal)
		return report_fatal(report, "--%.*s is not supported: %s", (int)name.len, start,
				    option->refusal);
	if (option->argument && !value && ++*at == words->count)
		return report_fatal(report, "%s needs an argument", word);
	if (option->argument && !value)
		value = words->items[*at];
	if (option->given)
		*option->given = true;
	const char *wanted = set_option(option, value);

	return wanted ? report_fatal(report, "--%s: expected %s, found \"%s\"", option->name,
				     wanted, value)
		      : 0;
}

int parse_llvm_arguments(const struct llvm_option *options,
			 const struct llvm_option *global_options, char *const *argv,
			 struct llvm_arguments *parsed, struct report *report)
{
	word_list words = { 0 };
	bool takes_options = true;
	int status = 0;

	*parsed = (struct llvm_arguments){ 0 };
	for (; *argv && status == 0; argv++)
		status = add_word(&words, *argv, 0, &parsed->words, report);
	for (size_t i = 0; i < words.count && status == 0; i++) {
		const char *word = words.items[i];

		if (!takes_options || word[0] != '-' || !word[1])
			ARRAY_PUSH(parsed->operands, word);
		else if (strcmp(word, "--") == 0)
			takes_options = false;
		else
			status = take_option(options, global_options, &words, &i, parsed, report);
	}
	free((void *)words.items);
	return status;
}

void llvm_arguments_free(struct llvm_arguments *parsed)
{
	free((void *)parsed->operands.items);
	arena_free(&parsed->words);
}

static void put_table(struct buffer *out, const struct llvm_option *options)
{
	for (const struct llvm_option *option = options; option->name; option++) {
		if (!option->help)
			continue;
		put_string(out, "  ");
		if (option->alias)
			put_format(out, "-%s, ", option->alias);
		put_format(out, "--%s%s%s\n      %s\n", option->name, option->argument ? "=" : "",
			   option->argument ? option->argument : "", option->help);
	}
}

void put_llvm_options(struct buffer *out, const struct llvm_option *options,
		      const struct llvm_option *global_options)
{
	put_string(out,
		   "  -o, --output=FILE\n      write to FILE, which is replaced only on success\n");
	put_table(out, options);
	put_table(out, global_options);
}
