#include "base/path.h"

size_t root_length(struct bytes path)
{
	if (!bytes_start_with(path, "/"))
		return 0;
	if (path.len < 3 || path.data[1] != '/' || path.data[2] == '/')
		return 1;
	const unsigned char *slash = memchr(path.data + 2, '/', path.len - 2);

	return slash ? (size_t)(slash - path.data) + 1 : path.len;
}

void clean_path(struct buffer *path)
{
	size_t root = root_length(buffer_bytes(path));
	size_t fixed = root; /* what no ".." can take back */
	struct bytes rest = bytes_after(buffer_bytes(path), root);
	size_t len = root;

	for (struct bytes part; bytes_split(&rest, '/', &part);) {
		bool goes_up = bytes_are(part, "..");

		if (goes_up && len > fixed) {
			do
				len--;
			while (len > fixed && path->data[len] != '/');
		} else if (part.len && !bytes_are(part, ".") && !(goes_up && root)) {
			if (len > root)
				path->data[len++] = '/';
			memmove(path->data + len, part.data, part.len);
			len += part.len;
			if (goes_up)
				fixed = len;
		}
	}
	path->len = len;
}
