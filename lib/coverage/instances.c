#include "coverage/instances.h"

#include "coverage/outline.h"

struct name shown_name(const struct function_mapping *function, const struct name_table *paths)
{
	struct bytes path = name_at(paths, function->paths[0])->text;
	struct bytes text = function->name.text;

	if (!path.len || text.len <= path.len || memcmp(text.data, path.data, path.len) != 0)
		return function->name;
	return name_of(bytes_after(text, path.len + 1));
}

static uint32_t find_main_id(const struct function_mapping *function)
{
	uint32_t main_id = 0;

	if (function->path_count == 1)
		return 0;
	bool *is_expanded = allocate_zeroed(function->path_count, sizeof *is_expanded);

	for (uint32_t i = 0; i < function->region_count; i++)
		if (function->regions[i].kind == REGION_EXPANSION)
			is_expanded[function->regions[i].expanded_id] = true;
	while (main_id + 1 < function->path_count && is_expanded[main_id])
		main_id++;
	free(is_expanded);
	return main_id;
}

static void note_region(struct layout *layout, const struct region *region)
{
	layout->has_decisions |= region->kind == REGION_DECISION;
	layout->has_macro_branches |=
		region->file_id != layout->main_id && region_is_branch(region);
}

static void add_layout(struct instances *instances, const struct function_mapping *function)
{
	const struct region *regions = function->regions;
	struct layout layout = { function, NO_INSTANCE, (uint32_t)instances->region_count,
				 (uint32_t)instances->pieces.count,
				 .main_id = find_main_id(function) };
	uint32_t i = 0;

	for (uint32_t file_id = 0; file_id < function->path_count; file_id++) {
		uint32_t first = i;

		for (; i < function->region_count && regions[i].file_id == file_id; i++)
			note_region(&layout, &regions[i]);
		ARRAY_PUSH(instances->pieces,
			   (struct piece){ (uint32_t)instances->layouts.count, first, i });
	}
	while (layout.lead + 1 < function->region_count && !region_has_lines(&regions[layout.lead]))
		layout.lead++;
	ARRAY_PUSH(instances->layouts, layout);
	instances->region_count += function->region_count;
	if (instances->region_count >= UINT32_MAX || instances->pieces.count >= UINT32_MAX)
		memory_exhausted();
}

/* `seen` has the originals among the earlier functions. */
static uint32_t find_original(const struct mappings *mappings, uint32_t id, struct index *seen)
{
	const struct function_mapping *function = &mappings->functions.items[id];
	struct name name = shown_name(function, &mappings->paths);
	struct bytes paths = bytes_of(function->paths, function->path_count * sizeof(name_id));
	uint64_t hash = index_pair(name_hash(&name), function->paths[0]);
	struct index_search search = index_search(seen, hash);

	for (uint32_t other_id; index_next(&search, &other_id);) {
		const struct function_mapping *other = &mappings->functions.items[other_id];
		struct name other_name = shown_name(other, &mappings->paths);

		if (other->path_count == function->path_count &&
		    memcmp(other->paths, paths.data, paths.len) == 0 &&
		    names_equal(&name, &other_name))
			return other_id;
	}
	index_add(seen, hash, id);
	return id;
}

static void link_instances(struct instances *instances)
{
	index_reserve(&instances->names.index, instances->count);
	for (uint32_t id = (uint32_t)instances->count; id--;) {
		struct instance *instance = &instances->items[id];
		uint32_t name = keyset_add(&instances->names, instance->mapping->name.hash);

		if (name == instances->first_of_name.count)
			ARRAY_PUSH(instances->first_of_name, NO_INSTANCE);
		instance->same_name = instances->first_of_name.items[name];
		instances->first_of_name.items[name] = id;
		instance->same_layout = instances->layouts.items[instance->layout].first_instance;
		instances->layouts.items[instance->layout].first_instance = id;
	}
}

void instances_init(struct instances *instances, const struct mappings *mappings)
{
	size_t count = mappings->functions.count;
	struct index seen = { 0 };
	struct keyset regions = { 0 };

	*instances =
		(struct instances){ allocate(count + 1, sizeof *instances->items), .count = count };
	index_reserve(&seen, count);
	for (uint32_t id = 0; id < count; id++) {
		const struct function_mapping *function = &mappings->functions.items[id];
		uint32_t layout = keyset_add(&regions, (uintptr_t)function->regions);
		uint32_t original = find_original(mappings, id, &seen);

		if (layout == instances->layouts.count)
			add_layout(instances, function);
		instances->items[id] = (struct instance){ function, layout, .original = original };
		if (original != id)
			ARRAY_PUSH(instances->copies, id);
	}
	index_free(&seen);
	keyset_free(&regions);
	link_instances(instances);
}

void instances_free(struct instances *instances)
{
	free(instances->items);
	free(instances->layouts.items);
	free(instances->pieces.items);
	keyset_free(&instances->names);
	free(instances->first_of_name.items);
	free(instances->copies.items);
}
