#include "object/fat.h"

#include "object/macho.h"

#define FAT_MAGIC 0xcafebabe /* with the lowest bit set, offsets and sizes have 64 bits */

/* Java's classes have the same magic number, followed by a version above this. */
enum { MOST_SLICES = 44 };

bool fat_has_magic(struct bytes file)
{
	return file.len >= 8 && (load_be32(file.data) & ~1U) == FAT_MAGIC &&
	       load_be32(file.data + 4) - 1 < MOST_SLICES;
}

struct slice {
	struct excerpt arch;
	uint64_t offset, size;
};

static struct slice read_slice(struct cursor *c, bool wide)
{
	static const char field[] = "the list of architectures";
	uint32_t cpu = cursor_u32(c, field);
	struct slice slice = { .arch = macho_arch(cpu, cursor_u32(c, field)) };

	slice.offset = wide ? cursor_u64(c, field) : cursor_u32(c, field);
	slice.size = wide ? cursor_u64(c, field) : cursor_u32(c, field);
	cursor_bytes(c, wide ? 8 : 4, field);
	return slice;
}

static int refuse_arch(const struct object *o, const struct slice *slices, uint32_t count)
{
	struct buffer list = { 0 };

	for (uint32_t i = 0; i < count; i++)
		put_format(&list, "%s%s",
			   i == 0          ? ""
			   : i + 1 < count ? ", "
					   : " and ",
			   slices[i].arch.text);
	if (o->arch)
		report_failure(o->in.report, FAILURE_FATAL,
			       "%s: it has no code for %s, only for %s", o->in.name, o->arch,
			       buffer_string(&list));
	else
		report_failure(o->in.report, FAILURE_FATAL,
			       "%s: a universal file, for %s; choose one with --arch", o->in.name,
			       buffer_string(&list));
	buffer_free(&list);
	return -1;
}

int fat_choose_slice(struct object *o)
{
	static const char field[] = "the universal header";
	struct slice slices[MOST_SLICES];
	struct cursor c = object_at(o, 0, field);

	c.big_endian = true;
	bool wide = cursor_u32(&c, field) & 1;
	uint32_t count = (uint32_t)min_u64(cursor_u32(&c, field), MOST_SLICES);

	for (uint32_t i = 0; i < count; i++)
		slices[i] = read_slice(&c, wide);
	if (cursor_check(&c, &o->in) < 0)
		return -1;
	for (uint32_t i = 0; i < count; i++) {
		if (o->arch ? strcmp(o->arch, slices[i].arch.text) != 0 : count > 1)
			continue;
		c = object_at(o, slices[i].offset, "the slice");
		o->image = cursor_bytes(&c, slices[i].size, "the slice");
		return cursor_check(&c, &o->in);
	}
	return refuse_arch(o, slices, count);
}
