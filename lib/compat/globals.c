#include "compat/globals.h"

#include <inttypes.h>

static struct llvm_globals globals = { .hot.share = HOT_SHARE,
				       .cold.share = COLD_SHARE,
				       .joins_contexts = true,
				       .last_pass = LAST_PASS };

/* The targets of options that change nothing in what llvm-profdata writes. */
static bool ignored_flag;
static uint64_t ignored_number;

/* clang-format off */
static const struct llvm_choice passes[] = {
	{ "Base", 0 }, { "Pass1", 1 }, { "Pass2", 2 }, { "Pass3", 3 }, { "PassLast", LAST_PASS }, { 0 }
};

const struct llvm_option global_options[] = {
	{ "profile-summary-cutoff-hot", "N", "hot counts make up N millionths (default: 990000)",
	  .number = &globals.hot.share },
	{ "profile-summary-cutoff-cold", "N", "cold ones lie beyond N millionths (default: 999999)",
	  .number = &globals.cold.share },
	{ "profile-summary-hot-count", "N", "instead, counts from N are hot",
	  .number = &globals.hot.count, .given = &globals.hot.is_fixed },
	{ "profile-summary-cold-count", "N", "instead, counts below N are cold",
	  .number = &globals.cold.count, .given = &globals.cold.is_fixed },
	{ "profile-summary-contextless", NULL, "with =false, a summary counts each context apart",
	  .flag = &globals.joins_contexts },
	{ "profile-isfs", NULL, "take the discriminators of samples for flow-sensitive",
	  .flag = &globals.flow_sensitive },
	{ "fs-discriminator-pass", "Base|Pass1|Pass2|Pass3|PassLast", "cut those after this pass",
	  .choice = &globals.last_pass, .words = passes },

	{ "profile-summary-huge-working-set-size-threshold", "N", .number = &ignored_number },
	{ "profile-summary-large-working-set-size-threshold", "N", .number = &ignored_number },
	{ "enable-name-compression", .flag = &ignored_flag },
	{ "color", .flag = &ignored_flag },

	{ "profile-symbol-list-cutoff", .refusal = "symbol lists are read whole" },
	{ "print-options", .alias = "print-all-options", .refusal = "it lists LLVM's inner settings" },
	{ 0 },
};
/* clang-format on */

const struct llvm_globals *llvm_globals(void)
{
	return &globals;
}

int find_hot_count(const struct cutoff *cutoffs, size_t count, uint64_t *least,
		   struct report *report)
{
	if (apply_threshold(globals.hot, cutoffs, count, least))
		return 0;
	return report_fatal(report,
			    "hot counts need a cutoff of %" PRIu64
			    " or more (--profile-summary-cutoff-hot), and the summary has none",
			    globals.hot.share);
}
