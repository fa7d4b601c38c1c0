/*
 * The fast way to read lines of samples that are just as the printer writes them: straight into
 * trees, parsing only the frames that the line before did not have. It finds no faults, and leaves
 * callers, hashes, escapes and whatever else comes to the parser.
 */
#ifndef LINES_PARSE_TREES_H
#define LINES_PARSE_TREES_H

#include "base/input.h"
#include "model/sample_batch.h"

struct parsed_tree {
	size_t first;   /* of its entries */
	uint64_t line;  /* of its first sample line, or 0 */
	unsigned flags; /* of all its sample lines */
};

struct open_frame {
	size_t node; /* among the entries */
	size_t end;  /* in the text of the stack: where its name or checksum ends */
};

/* Zeroed at first. Its texts lie in the input's buffer. */
struct tree_parser {
	struct name_table names; /* only a list: without hashes, and with repeats */
	entry_list entries;
	ARRAY(struct parsed_tree) trees;

	/* Of the latest line. */
	struct bytes name, stack;
	ARRAY(struct open_frame) open;
	struct bytes traits_text;
	struct sample_traits traits;
};

/*
 * After input_line has given a line: pass on those of this form that come next in the buffer.
 * The sink takes batches, and hashes their names itself.
 */
int parse_trees(struct tree_parser *p, struct input *in, struct sink *sink);
void tree_parser_free(struct tree_parser *p);

#endif
