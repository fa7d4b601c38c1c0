#include "compat/advice.h"

#include <ctype.h>

/* The first row that fits is used. A row without `ours` drops the clause that gives the advice. */
static const struct rewording {
	const char *theirs, *ours;
	const char *topic; /* if not null, the message must contain it */
} rewordings[] = {
	{ "-b", "--profiled-binary", "heap" },
	{ "-b", "--profiled-binary", "frames" },
	{ "-b", "--binary-file", NULL },
	{ "--debug-file-directory", "--debug-file-directory", NULL },
	{ "--damaged=skip or salvage", "--failure-mode=warn", NULL },
	{ "--damaged=skip or --damaged=salvage", "--failure-mode=warn", NULL },
	{ "--damaged=skip", "--failure-mode=warn", NULL },
	{ "--damaged=salvage", "--failure-mode=warn", NULL },
	{ "--damaged", "--failure-mode", NULL },
	{ "--llvm N or PROF_LLVM=N", "PROF_LLVM=N", NULL },
	{ "--llvm 22 or PROF_LLVM=22", "PROF_LLVM=22", NULL },
	{ "--llvm ", "PROF_LLVM=", NULL },
	{ "--llvm", "PROF_LLVM", NULL },
	{ "--md5", "--use-md5", NULL },
	{ "--compress", "--compress-all-sections", NULL },
	{ "-C", NULL, NULL },
	{ "--allow-empty", NULL, NULL },
	{ "--arch", NULL, NULL },
	{ "--max-loss", NULL, NULL },
	{ "--null", NULL, NULL },
	{ "--other-builds", NULL, NULL },
	{ "--resolve", NULL, NULL },
	{ "--strict", NULL, NULL },
};

static bool starts_with_words(const char *text, const char *words)
{
	size_t len = strlen(words);

	return strncmp(text, words, len) == 0 &&
	       (words[len - 1] == ' ' || (!isalnum((unsigned char)text[len]) && text[len] != '-'));
}

static const struct rewording *rewording_at(const char *message, const char *at)
{
	if (at > message && at[-1] != ' ' && at[-1] != '(')
		return NULL;
	for (const struct rewording *row = rewordings; row < rewordings + COUNT_OF(rewordings);
	     row++)
		if (starts_with_words(at, row->theirs) &&
		    (!row->topic || strstr(message, row->topic)))
			return row;
	return NULL;
}

/* `command` goes before the first option that is advised. */
static void reword(struct buffer *out, const char *message, const char *command)
{
	/* What comes before the first colon is a file's name, which stays as it is. */
	size_t subject = strcspn(message, ":;");
	const char *at = message + (message[subject] == ':' ? subject : 0);
	size_t clause = 0;

	put_bytes(out, bytes_of(message, (size_t)(at - message)));
	while (*at) {
		const struct rewording *row = rewording_at(message, at);

		if (row && row->ours) {
			put_format(out, "%s%s", row->ours[0] == '-' ? command : "", row->ours);
			command = "";
			at += strlen(row->theirs);
		} else if (row && clause) {
			out->len = clause;
			at += strcspn(at, ";");
		} else {
			clause = *at == ';' ? out->len : clause;
			put_byte(out, (unsigned char)*at++);
		}
	}
}

void reword_for_merge(struct buffer *out, const char *message)
{
	reword(out, message, "");
}

void reword_for_reports(struct buffer *out, const char *message)
{
	reword(out, message, "merge ");
}

void note_unless_matched(const char *function, bool matched, struct report *report)
{
	if (function && *function && !matched)
		report_note(report, "--function=%s matched nothing", function);
}
