/* Prints the scene schema: a template, with the view settings and the material's keys added from their tables.
 * With a second template, it prints that of glshot.yaml, which shares the definitions.
 * Usage: schema TEMPLATE [PROJECT_TEMPLATE] */
#include <stdio.h>
#include <string.h>

#include "base/json.h"
#include "scene/objects/read_material.h"
#include "scene/settings/shot_motion.h"

static struct arena arena;

static json_t *reference(const char *name)
{
    return json_pack("{s:s+}", "$ref", "#/definitions/", name);
}

static json_t *range(const char *type, const struct field *field)
{
    json_t *schema = json_pack("{s:s}", "type", type);
    if (field->min > -FIELD_HUGE)
        json_object_set_new(schema, "minimum", json_real(field->min));
    if (field->max < FIELD_HUGE)
        json_object_set_new(schema, "maximum", json_real(field->max));
    return schema;
}

static json_t *choices(const struct field *field)
{
    json_t *names = json_array();
    char *rest = arena_strdup(&arena, field->choices);
    for (const char *name; (name = strsep(&rest, "|"));)
        json_array_append_new(names, json_string(name));
    return json_pack("{s:o}", "enum", names);
}

/* A value of any other kind has a definition in the template, under its key. */
static json_t *schema_of(const struct field *field)
{
    if (field->read == field_number || field->read == field_whole)
        return range(field->read == field_whole ? "integer" : "number", field);
    if (field->read == field_bool)
        return json_pack("{s:s}", "type", "boolean");
    if (field->read == field_text) /* a name, or an index */
        return json_pack("{s:[ss]}", "type", "string", "integer");
    if (field->read == field_patterns)
        return reference("patterns");
    if (field->read == field_choice)
        return choices(field);
    if (field->read == field_colour || field->read == field_linear_colour)
        return reference("colour");
    if (field == &view_fields[VIEW_ROW_resolution])
        return reference("picture_size");
    return reference(field->read == field_map ? "texture" : field->key);
}

static void add_keys(json_t *table, const struct field *fields, field_mask rows)
{
    for (size_t row = 0; fields[row].read; row++) {
        const struct field *field = &fields[row];
        if (!(rows & FIELD_BIT(row)))
            continue;
        json_t *schema = schema_of(field);
        if (field->flag.help)
            json_object_set_new(schema, "description", json_string(field->flag.help));
        json_object_set_new(json_object_get(table, "properties"), field->key, schema);
    }
}

static json_t *project_schema(const char *path, json_t *shared)
{
    json_t *root = json_load_file(path, 0, NULL), *definitions = json_object_get(root, "definitions");
    json_t *rule = json_object_get(definitions, "rule");
    json_object_update_missing(definitions, shared);
    json_object_update(json_object_get(rule, "properties"),
                       json_object_get(json_object_get(shared, "tolerance_keys"), "properties"));
    add_keys(rule, view_fields, ~(field_mask)0);
    add_keys(rule, shot_motion_fields, ~(field_mask)0);
    return root;
}

int main(int argc, char **argv)
{
    json_t *root = argc >= 2 ? json_load_file(argv[1], 0, NULL) : NULL;
    if (!root)
        return 2;
    json_t *definitions = json_object_get(root, "definitions");
    const field_mask all = ~(field_mask)0;
    add_keys(root, view_fields, all);
    add_keys(json_object_get(definitions, "shot"), view_fields, all);
    add_keys(json_object_get(definitions, "shot"), shot_motion_fields, all);
    add_keys(json_object_get(definitions, "object"), view_fields, view_rows(VIEW_PER_OBJECT));
    add_keys(json_object_get(definitions, "pass"), view_fields, view_rows(VIEW_PER_OBJECT));
    add_keys(json_object_get(definitions, "material"), material_fields, all);
    json_t *schema = argc > 2 ? project_schema(argv[2], definitions) : json_incref(root);
    int failed = json_dumpf(schema, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
    json_decref(schema);
    json_decref(root);
    arena_finish(&arena);
    return failed || puts("") < 0 || fflush(stdout) != 0;
}
