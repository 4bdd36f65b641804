/* What either format is read into: parts, which hold bodies and instances of other parts. */
#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <NCollection_Mat4.hxx>
#include <TopoDS_Shape.hxx>

#include "import/cad/module.h"

using Entity = Handle(Standard_Transient);
using Matrix = NCollection_Mat4<double>;
using Colour = std::optional<std::array<float, 4>>; /* linear */

/* An entity, among those of all files. 0 is none. */
using Key = uint64_t;

struct Style {
    Colour colour;
    bool hidden = false;
};

struct Mesh {
    std::vector<double> points;
    std::vector<float> normals;
    std::vector<uint32_t> indices;
};

/* A face or a curve. */
struct Patch {
    TopoDS_Shape shape;
    Colour own, whole; /* its own, and that of the solid or set that it is in */
    Key key = 0, item = 0;
    int shell = -1; /* if it was sewn to others, so that its file does not say which side is out */
    Mesh mesh;
    std::vector<std::array<uint32_t, 3>> edges; /* the number of one of the body's edges, and two vertices */
};

/* What becomes one mesh: a solid, or a part's loose faces, or its curves. */
struct Body {
    enum Kind { EXACT, FACETED, TESSELLATED, CURVES };
    Kind kind = EXACT;
    std::string name, path;
    std::vector<Patch> patches;
    size_t lost = 0; /* faces or curves that its file has, and it has not */
};

struct Part;

struct Instance {
    std::string name;
    const Part *part;
    Matrix matrix;
    Style style;
    Key key = 0;
};

/* A style that holds only under all of these instances. */
struct Override {
    std::vector<Key> instances;
    Key item; /* 0 for all of the innermost instance */
    Style style;
};

struct Part {
    std::string name;
    Colour colour; /* for what has none */
    std::vector<std::shared_ptr<Body>> bodies;
    std::vector<Instance> instances;
    bool finished = false;
};

/* Thrown to end the reading. With no text, the host knows why. */
struct Refusal {
    cad_report kind;
    std::string path, text;
    int line = 0;
};

/* One model, with the files that it names. */
struct Assembly {
    const cad_host &host;
    bool show_hidden;
    bool has_hidden = false;
    std::vector<std::unique_ptr<Part>> parts = {};
    std::map<std::string, Part *> files = {};
    std::multimap<Key, Override> overrides = {}; /* by each of their instances */
    int depth = 0;

    Part &add_part(const std::string &name);
    const Part &read(const cad_file &file);

    /* Adds to a part what is in a file that the one at `from` names. */
    void include(Part &part, const std::string &from, const std::string &name);

    /* Whether something that has this flag is left out. */
    bool hides(bool hidden);
    void left_out(const std::string &path, const std::string &what) const;
};

/* While it lasts, the reading is one level deeper. */
struct Level {
    Assembly &assembly;
    Level(Assembly &, const std::string &path);
    ~Level();
};

bool is_cad_name(const std::string &name);

/* Each fills the file's root. */
void step_read(Assembly &assembly, const cad_file &file, Part &root);
void iges_read(Assembly &assembly, const cad_file &file, Part &root);

/* Gives the host the nodes, and the meshes of what shows. False, with nothing given, if nothing does. */
bool place_parts(Assembly &assembly, const Part &root, const std::string &path);
