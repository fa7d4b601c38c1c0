#include "driver/options.h"

#include <inttypes.h>
#include <stdio.h>

#include "driver/abbreviations.h"
#include "driver/messages.h"

static struct {
	int argc;
	char **argv;
	ARRAY(const struct cli_option *) options;
	struct buffer letters;
	option_words words;
	const struct cli_option *latest;
	const struct cli_option *stdin_reader; /* the option whose file is "-" */
} state;

void options_add(const struct cli_option *option)
{
	ARRAY_PUSH(state.options, option);
}

void options_start(const char *tool, int argc, char *argv[])
{
	state.argc = argc;
	state.argv = argv;
	put_byte(&state.letters, ':');
	for (size_t i = 0; i < state.options.count; i++) {
		const struct cli_option *option = state.options.items[i];

		if (option->key < FIRST_LONG_OPTION)
			put_format(&state.letters, "%c%s", option->key,
				   option->argument ? ":" : "");
		if (option->name)
			ARRAY_PUSH(state.words,
				   (struct option){ option->name, option->argument != NULL, NULL,
						    option->key });
	}
	keep_abbreviations(&state.words, tool);
	ARRAY_PUSH(state.words, (struct option){ 0 });
}

struct option_text {
	char text[64];
};

static struct option_text option_text(const struct cli_option *option)
{
	struct option_text out;

	if (option->name)
		snprintf(out.text, sizeof out.text, "--%s", option->name);
	else
		snprintf(out.text, sizeof out.text, "-%c", option->key);
	return out;
}

void options_put_help(struct buffer *out)
{
	for (size_t i = 0; i < state.options.count; i++) {
		const struct cli_option *option = state.options.items[i];
		struct option_text name = option_text(option);

		if (option->name && option->key < FIRST_LONG_OPTION)
			snprintf(name.text, sizeof name.text, "-%c, --%s", option->key,
				 option->name);
		put_format(out, "  %s %-*s %s\n", name.text, 26 - (int)strlen(name.text),
			   option->argument ? option->argument : "", option->help);
	}
}

static const struct cli_option *option_with_key(int key)
{
	for (size_t i = 0; i < state.options.count; i++)
		if (state.options.items[i]->key == key)
			return state.options.items[i];
	return NULL;
}

/* The word that getopt_long will look at next. Afterwards optind may or may not have passed it. */
static const char *next_option_word(void)
{
	for (int i = optind; i < state.argc; i++)
		if (state.argv[i][0] == '-' && state.argv[i][1])
			return state.argv[i];
	return "";
}

/* LLVM's tools take long options with one dash. */
static void suggest_two_dashes(const char *typed)
{
	const char *name = strcmp(typed, "-h") == 0 ? "help" : typed + 1;

	for (size_t i = 0; i < state.options.count; i++) {
		const char *known = state.options.items[i]->name;

		if (known && bytes_are(bytes_of(name, strcspn(name, "=")), known))
			cli_usage_error("unknown option %s; did you mean --%s?", typed, name);
	}
}

static noreturn void refuse_option(const char *typed)
{
	const struct cli_option *known = option_with_key(optopt);

	if (known)
		cli_usage_error("%s %s", option_text(known).text,
				known->argument ? "needs an argument" : "takes no argument");
	suggest_two_dashes(typed);
	for (const struct option *word = state.words.items; !optopt && word->name; word++)
		if (strncmp(word->name, typed + 2, strcspn(typed + 2, "=")) == 0)
			cli_usage_error("%s is the start of several options", typed);
	cli_usage_error("unknown option %s", typed);
}

int options_next(struct cli *cli)
{
	const char *typed = next_option_word();
	int key = getopt_long(state.argc, state.argv, buffer_string(&state.letters),
			      state.words.items, NULL);

	if (key == '?' || key == ':')
		refuse_option(typed);
	if (key != -1) {
		cli->argument = optarg;
		state.latest = option_with_key(key);
	}
	return key;
}

noreturn void cli_bad_argument(const struct cli *cli, const char *wanted)
{
	cli_usage_error("%s: expected %s, found \"%s\"", option_text(state.latest).text, wanted,
			cli->argument);
}

uint64_t cli_number(const struct cli *cli, uint64_t least, uint64_t most)
{
	char wanted[80] = "a whole number";
	uint64_t number;

	if (parse_decimal(bytes_of_string(cli->argument), &number) && number >= least &&
	    number <= most)
		return number;
	if (most != UINT64_MAX)
		snprintf(wanted, sizeof wanted, "a number from %" PRIu64 " to %" PRIu64, least,
			 most);
	cli_bad_argument(cli, wanted);
}

struct fraction cli_percentage(const struct cli *cli)
{
	struct bytes text = bytes_of_string(cli->argument);
	struct fraction share;

	text.len -= text.len && text.data[text.len - 1] == '%';
	if (!parse_fraction(text, &share) ||
	    __builtin_mul_overflow(share.denominator, 100, &share.denominator) ||
	    share.numerator > share.denominator)
		cli_bad_argument(cli, "a percentage from 0 to 100");
	return share;
}

int cli_choice(const struct cli *cli, const char *const *words, int count)
{
	struct buffer wanted = { 0 };

	for (int i = 0; i < count; i++)
		if (words[i] && strcmp(words[i], cli->argument) == 0)
			return i;
	for (int i = 0; i < count; i++)
		if (words[i])
			put_format(&wanted, "%s%s",
				   !wanted.len     ? ""
				   : i + 1 < count ? ", "
						   : " or ",
				   words[i]);
	cli_bad_argument(cli, buffer_string(&wanted));
}

const char *cli_file(const struct cli *cli)
{
	if (!is_standard_input(cli->argument))
		return cli->argument;
	if (state.stdin_reader)
		cli_usage_error("%s and %s cannot both be read from standard input",
				option_text(state.stdin_reader).text,
				option_text(state.latest).text);
	state.stdin_reader = state.latest;
	return cli->argument;
}

void options_claim_standard_input(const struct sources *sources)
{
	for (size_t i = 0; state.stdin_reader && i < sources->list.count; i++)
		if (is_standard_input(sources->list.items[i].path))
			cli_usage_error(
				"%s and the profile cannot both be read from standard input",
				option_text(state.stdin_reader).text);
}

const char *cli_operand(const char *what)
{
	if (optind == state.argc)
		cli_usage_error("expected %s", what);
	return state.argv[optind++];
}

const char *cli_next_operand(void)
{
	return optind < state.argc ? state.argv[optind++] : NULL;
}
