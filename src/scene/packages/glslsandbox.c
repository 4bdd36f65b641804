/* glslsandbox's backbuffer, which is the last frame. */
#include "scene/packages/package.h"

static bool recognise(const struct package *package)
{
    return outline_has(&package->outline, "backbuffer", WORD_IN_UNIFORM);
}

static bool read_package(struct package *package)
{
    static const struct sampling nearest = {FILTER_NEAREST, FILTER_NEAREST, .wrap = {WRAP_CLAMP, WRAP_CLAMP}};
    struct object object = package->base;
    package_add_entry(package, &object.inputs, package_pass_input(package, "backbuffer", "backbuffer", nearest));
    package_show_pass(package, "backbuffer");
    return package_add_pass(package, "backbuffer", &object, FORMAT_RGBA8);
}

const struct package_kind package_glslsandbox = {recognise, read_package};
